import { cardPicture } from "../../games/card.js";
import { GAME_NAMES } from "../../games/catalog.js";
import { ghostNewsReadUntil, quickRace } from "../../room/quick_race.js";
import { navigate } from "../../router.js";
import { linkIn, roomCode } from "../../sdk.js";
import { asPlayer, beginAttempt, checkPlayer, client } from "../../session.js";
import { framed, gameSwitch, heading } from "../../shell/frame.js";
import { nameField, signInLink } from "../../shell/player_fields.js";
import { installButton } from "../../shell/transfer.js";
import { bookmarks, noteChallenge } from "../../shell/under_way.js";
import { recall, remember } from "../../storage.js";
import { button, linkButton } from "../../ui/buttons.js";
import { h, set } from "../../ui/dom.js";
import { form } from "../../ui/fields.js";
import { quiet } from "../../ui/layout.js";
import { attempt } from "../../ui/notices.js";
import { t } from "../../words.js";

/** The cover picture: each card, how far across it lies in half cards, and its row. */
const COVER = /** @type {const} */ ([
  ["??", 3, 0],
  ["??", 2, 1],
  ["??", 4, 1],
  ["AS", 1, 2],
  ["KH", 3, 2],
  ["QC", 5, 2],
]);

/** @param {AbortSignal} signal */
function underWayPanel(signal) {
  const panel = h("section", { class: "panel stack under-way", hidden: true });
  if (bookmarks().length) {
    attempt(async () => {
      const { showUnderWay } = await import("./under_way.js");
      await showUnderWay(panel, signal);
    });
  }
  return panel;
}

/** @param {AbortSignal} signal */
function gatherings(signal) {
  const element = h("div", { class: "stack gatherings", hidden: true });
  if (client.token) {
    attempt(async () => (await import("./gatherings.js")).showGatherings(element, signal));
  }
  return element;
}

function ghostNews() {
  const line = h("p", { class: "ghost-news quiet centred", hidden: true });
  if (ghostNewsReadUntil() !== null) {
    import("../../room/quick/ghost_news.js").then(
      ({ showGhostNews }) => showGhostNews(line),
      // The news keeps until the next visit.
      () => {},
    );
  }
  return line;
}

/** @param {import("../../router.js").Visit} visit */
export function homePage({ show, signal }) {
  const name = nameField();
  let game = GAME_NAMES.find((name) => name === recall("game")) ?? GAME_NAMES[0];
  const games = gameSwitch((chosen) => {
    game = chosen;
    remember({ game });
    games.show(game);
  });
  games.show(game);

  async function raceAFriend() {
    const room = await asPlayer(() => client.createRoom({ game }), name.input.value);
    navigate(`/r/${room.code}`);
  }

  async function playSolo() {
    const room = await asPlayer(
      () => client.createRoom({ game, max_players: 1, countdown_s: 0 }),
      name.input.value,
    );
    await client.send(room.code, { type: "start" });
    navigate(`/r/${room.code}`);
  }

  async function challengeAFriend() {
    const { id } = await asPlayer(() => client.createChallenge({ game }), name.input.value);
    noteChallenge(id);
    navigate(await beginAttempt(id));
  }

  const code = h("input", {
    placeholder: t("home.code"),
    "aria-label": t("home.code"),
    autocapitalize: "characters",
    autocomplete: "off",
    spellcheck: "false",
    required: true,
  });
  const race = button(t("home.raceAFriend"), raceAFriend, { class: "primary" });
  const cover = COVER.map(([card, x, row], index) =>
    set(cardPicture(card), { "--x": x, "--row": row, "--index": index }),
  );
  show(
    framed(
      "home",
      h(
        "section",
        { class: "hero" },
        h("div", { class: "cover", "aria-hidden": "true" }, ...cover),
        heading(h("span", {}, t("home.title.cards")), h("span", {}, t("home.title.clock"))),
        quiet(t("home.pitch")),
        underWayPanel(signal),
      ),
      h(
        "section",
        { class: "panel stack" },
        form(
          { class: "stack" },
          () => race.click(),
          games.element,
          h(
            "div",
            { class: "beside" },
            name.element,
            linkButton(t("app.yourPage"), "/me", { icon: "person" }),
          ),
          race,
          button(t("quick.race"), () => quickRace(game, name.input.value), {
            class: "second",
            icon: "bolt",
          }),
          h(
            "div",
            { class: "ways" },
            button(t("home.challenge"), challengeAFriend, { class: "plain" }),
            button(t("home.daily"), () => navigate(`/daily/${game}`), { class: "plain" }),
            button(t("home.playSolo"), playSolo, { class: "plain" }),
          ),
        ),
        form(
          { class: "link-box" },
          () => attempt(() => navigate(pageFor(code.value))),
          code,
          h("button", { class: "button" }, t("home.join")),
        ),
        linkButton(t("home.planEvent"), "/events/new", { class: "plain plan" }),
        signInLink(),
        installButton(),
        ghostNews(),
      ),
      gatherings(signal),
    ),
  );
  // Home is of use without an answer, and the next press says if the server is out of reach.
  checkPlayer().catch(() => {});
}

/** Where a room's code leads, or any link that this app shares. @param {string} typed */
function pageFor(typed) {
  const page = /\/(?:(?:c|e|daily|replay|seed)\/[^/?]+\/?(?:\?.*)?|move#.*)$/.exec(
    linkIn(typed) ?? "",
  );
  return page?.[0] ?? `/r/${roomCode(typed)}`;
}
