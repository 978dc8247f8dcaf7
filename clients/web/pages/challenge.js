/** The page of a challenge or the daily deal: start your attempt, and see the standings. */

import { pathOf } from "../address.js";
import { GAMES } from "../games/catalog.js";
import { loadGame } from "../games/game.js";
import { summary } from "../games/summary.js";
import { achievement, creditSum, marksOf, meritColumns } from "../room/results/finishers.js";
import { navigate } from "../router.js";
import { Refused } from "../sdk.js";
import { asPlayer, asShown, asViewer, beginAttempt, client, myId } from "../session.js";
import { cardFan, framed, heading, homeButton } from "../shell/frame.js";
import { nameField, signInLink } from "../shell/player_fields.js";
import { recoveryOffer } from "../shell/recovery.js";
import { copyFrom, linkBox, reachWarning, sharedOrigin } from "../shell/sharing.js";
import { noteChallenge } from "../shell/under_way.js";
import { button, linkButton } from "../ui/buttons.js";
import { confirmThen } from "../ui/dialog.js";
import { fill, h, redraw } from "../ui/dom.js";
import { form } from "../ui/fields.js";
import { dotted } from "../ui/format.js";
import { quiet, stack } from "../ui/layout.js";
import { explain, toast } from "../ui/notices.js";
import { FIRST_PAGE, pager } from "../ui/pager.js";
import { racerNote, scoreTable } from "../ui/people.js";
import { duration, messagesIn, moment, named, ordinal, t } from "../words.js";

/** @import {Challenge, Settings, Standing} from "../../js/src/protocol.js" */
/** @import {Game} from "../games/game.js" */
/** @import {Page, Visit} from "../router.js" */

const BAR_SQUARES = 10;

/** @typedef {ReturnType<typeof nameField>} NameField */

/** @type {Page} */
export const page = (visit, id) => open(visit, () => client.getChallenge(id, FIRST_PAGE));

/** @type {Page} */
export const daily = (visit, game) =>
  open(visit, () => client.getDaily(/** @type {Settings["game"]} */ (game), FIRST_PAGE));

/** @param {Visit} visit @param {() => Promise<Challenge>} ask */
async function open({ show, signal }, ask) {
  /** Until Start, only a daily's result needs the game's code. @type {Game | undefined} */
  let game;
  async function fetchChallenge() {
    const latest = await asViewer(ask);
    if (latest.day && latest.attempt?.standing) game = await loadGame(latest.settings);
    return latest;
  }
  let [challenge, shared] = await Promise.all([fetchChallenge(), sharedOrigin()]);

  const name = nameField();
  const columns = h("div", { class: "columns" });
  const own = challenge.attempt?.standing;
  const offer = own && recoveryOffer(own.race, own.status === "won");
  const lostRun = own && own.status !== "won" && !challenge.deal_open && runPanel(challenge, own);

  function panels() {
    const { id, day, closed, attempt } = challenge;
    const isMine = isOwn(challenge);
    if (attempt?.state === "racing" || (isMine && !closed)) noteChallenge(id);
    // The challenge's creator sees the link first, and a friend sees the standings first.
    const isForSharing = day ? attempt?.standing : isMine;
    // A daily's result is worth sharing even if its day ended during the run.
    const share = (!closed || (day && isForSharing)) && sharePanel(challenge, game, shared);
    const side = [standingsPanel(challenge), !challenge.deal_open && lostRun, share];
    if (isForSharing) side.reverse();
    return [mainPanel(challenge, name), stack(...side, offer)];
  }
  const draw = () => redraw(columns, [challenge, shared], panels);
  draw();
  show(framed("challenge", columns), titleOf(challenge));

  // People come back to this tab to see whether their friends have played.
  async function refresh() {
    if (document.hidden) return;
    [challenge, shared] = await Promise.all([
      fetchChallenge().catch(() => challenge),
      sharedOrigin(),
    ]);
    if (!signal.aborted) draw();
  }
  document.addEventListener("visibilitychange", refresh, { signal });
}

/** @param {Challenge} challenge */
const isOwn = ({ creator }) => creator !== null && creator.id === myId();

/** @param {Challenge} challenge */
function titleOf({ creator, settings, closed, attempt }) {
  const game = GAMES[settings.game].title;
  if (!creator) return t("challenge.daily", { game });
  if (creator.id === myId()) return t("challenge.yours", { game });
  const name = named(creator.name);
  return t(closed || attempt?.standing ? "challenge.by" : "challenge.from", { name, game });
}

/** The server gives the streak as it is today, which says nothing of an earlier day. @param {Challenge} challenge */
const streakOf = ({ closed, streak_days }) =>
  !closed && streak_days && t("challenge.streak", { count: streak_days });

/** @param {Challenge} challenge @param {NameField} name */
function mainPanel(challenge, name) {
  const { day, closed, closes_at, settings, attempt } = challenge;
  const streak = streakOf(challenge);
  const date = day && moment(Date.parse(day), { dateStyle: "full", timeZone: "UTC" });
  return h(
    "section",
    { class: "panel felt stack centred" },
    !attempt?.standing && cardFan(),
    heading(titleOf(challenge)),
    date && h("p", {}, date),
    streak ? h("p", { class: "streak-days" }, streak) : null,
    ...ownAttempt(challenge, name),
    closed &&
      (day
        ? linkButton(t("challenge.today"), `/daily/${settings.game}`, { class: "primary" })
        : homeButton()),
    // An attempt's room has one seat, but its rules are those of a race among many.
    h("small", {}, summary({ ...settings, max_players: Infinity })),
    h(
      "small",
      {},
      t(closed ? "challenge.closed" : "challenge.closes", { when: moment(closes_at) }),
    ),
    !closed && isOwn(challenge) && closeButton(challenge),
  );
}

/** @param {Challenge} challenge */
function closeButton({ id }) {
  async function close() {
    await asShown(() => client.closeChallenge(id));
    navigate(pathOf());
  }
  return button(
    t("challenge.close"),
    () => confirmThen(messagesIn("challenge.closeQuestion"), close),
    { class: "small" },
  );
}

/** @param {Challenge} challenge @param {NameField} name */
function ownAttempt(challenge, name) {
  const { attempt, closed, settings } = challenge;
  if (attempt?.standing) return ownResult(challenge, attempt.standing);
  if (attempt?.state === "racing") {
    const resume = linkButton(t("challenge.resume"), `/r/${attempt.room}`, { class: "primary" });
    return [h("p", {}, t("challenge.underWay")), resume];
  }
  if (closed) return [h("p", {}, t("challenge.tooLate"))];
  const go = button(t("challenge.start"), () => start(challenge, name.input.value), {
    class: "primary",
  });
  const terms = t("challenge.oneAttempt", { duration: duration(settings.time_limit_s) });
  const warning = h("p", { class: "warning" }, terms);
  return [form({ class: "stack" }, () => go.click(), name.element, warning, go), signInLink()];
}

/** @param {Challenge} challenge @param {string} name */
async function start({ id, settings }, name) {
  // Before the attempt, so that no time on the clock goes on fetching the board.
  await loadGame(settings);
  try {
    navigate(await asPlayer(() => beginAttempt(id), name));
  } catch (error) {
    const isStale =
      error instanceof Refused && ["attempt_used", "challenge_closed"].includes(error.code);
    if (!isStale) throw error;
    toast(explain(error));
    navigate(pathOf());
  }
}

/** @param {Challenge} challenge @param {Standing} standing */
const placeOf = ({ total }, { place }) => t("challenge.placed", { place: ordinal(place), total });

/** @param {Challenge} challenge @param {Standing} standing */
const replayLink = ({ id }, { race }) => `/replay/${race}?challenge=${id}`;

/**
 * A race shows lag credit only where it mattered. A challenge can't know that while others may yet
 * play, so it always shows times with their credit.
 * @param {Standing} standing
 */
const credited = (standing) => ({ ...standing, shownCredit: standing.credit_ms });

/** @param {Challenge} challenge @param {Standing} own */
function ownResult(challenge, own) {
  const { attempt, settings, total, deal_open, closed } = challenge;
  const place = total > 1 || closed ? placeOf(challenge, own) : t("challenge.firstIn");
  return [
    h(
      "div",
      { class: "own-result tile" },
      h("h2", {}, t(`race.verdicts.${own.status}`)),
      h("strong", {}, achievement(credited(own), settings)),
      own.status === "won" && h("small", {}, creditSum(credited(own))),
      h("p", {}, attempt?.ranked ? place : t("challenge.unranked", { place: ordinal(own.place) })),
      h("small", {}, t("challenge.used")),
    ),
    deal_open && linkButton(t("challenge.watchOwn"), replayLink(challenge, own), { icon: "play" }),
  ];
}

/** In place of the replay, while the deal is secret. @param {Challenge} challenge @param {Standing} own */
function runPanel({ settings, attempt }, own) {
  const element = h("section", {
    class: "panel stack",
    "aria-label": t("challenge.ownRun"),
    hidden: true,
  });
  const code = import("../room/results/analysis.js");
  // The attempt's room goes before its challenge does, and takes the board with it.
  const last = client.getSnapshot(attempt?.room ?? "").catch(() => null);
  Promise.all([code, last, loadGame(settings)]).then(
    ([{ ownBoard }, snapshot, game]) => {
      const parts = ownBoard({ id: own.race, settings }, snapshot?.board ?? null, game);
      fill(element, h("h2", {}, t("challenge.ownRun")), ...parts).hidden = !parts.some(Boolean);
    },
    (error) => toast(explain(error)),
  );
  return element;
}

/** How far a run got and how fast, and no card. @param {Challenge} challenge @param {Standing} own @param {Game} game */
function spoilerFree(challenge, own, game) {
  const { settings, day, attempt } = challenge;
  const filled = Math.floor(game.done(own, settings) * BAR_SQUARES);
  return [
    t("challenge.shareResultTitle", { game: GAMES[settings.game].title, day: day ?? "" }),
    "🟩".repeat(filled) + "⬜".repeat(BAR_SQUARES - filled),
    dotted(marksOf(own), achievement(credited(own), settings)),
    dotted(attempt?.ranked && placeOf(challenge, own), streakOf(challenge)),
  ].filter(Boolean);
}

/** @param {Challenge} challenge @param {Game | undefined} game @param {import("../shell/sharing.js").Shared} shared */
function sharePanel(challenge, game, shared) {
  const { id, day, settings, attempt } = challenge;
  const link = shared.origin + (day ? `/daily/${settings.game}` : `/c/${id}`);
  const result = day && attempt?.standing && game && spoilerFree(challenge, attempt.standing, game);

  /** @param {string[]} lines */
  function resultBox(lines) {
    const props = { readonly: true, rows: lines.length + 1, "aria-label": t("challenge.result") };
    const box = h("textarea", props, lines.join("\n"));
    return [
      box,
      button(t("challenge.copyResult"), () => copyFrom(box), { icon: "copy", class: "primary" }),
    ];
  }
  return h(
    "section",
    { class: "panel stack share" },
    h("h2", {}, t(result ? "challenge.shareResult" : "challenge.send")),
    quiet(t(result ? "challenge.shareResultHow" : "challenge.sendHow")),
    ...(result ? resultBox([...result, link]) : [linkBox(t("challenge.link"), link)]),
    reachWarning(shared),
  );
}

/** A page of the standings, with your own line kept in sight. @param {Challenge} challenge */
function standingsTable(challenge) {
  const { standings, attempt, settings, deal_open } = challenge;
  const own = attempt?.standing;
  const listed = [...standings];
  if (own && !listed.some(({ player }) => player === own.player)) {
    listed.splice(attempt.ranked && own.place < listed[0]?.place ? 0 : listed.length, 0, own);
  }
  /** @param {Standing} standing */
  const watch = (standing) =>
    linkButton(
      t("challenge.replayOf", { name: named(standing.name) }),
      replayLink(challenge, standing),
      {
        icon: "play",
        class: "bare",
      },
    );
  const { headings, cells } = meritColumns(settings);
  const rows = listed.map((standing, index) => ({
    ...standing,
    index,
    place: standing === own && !attempt?.ranked ? "–" : standing.place,
    note: dotted(
      marksOf(standing),
      racerNote(standing),
      standing.same_network && t("challenge.sameNetwork"),
    ),
    footnote: creditSum(credited(standing)),
    cells: [...cells(credited(standing)), ...(deal_open ? [watch(standing)] : [])],
  }));
  const replays = deal_open ? [h("span", { class: "unseen" }, t("replay.title"))] : [];
  return stack(
    scoreTable([...headings, ...replays], rows, myId()),
    rows.some(({ footnote }) => footnote) && h("small", {}, t("credit.meaning")),
    listed.some(({ same_network }) => same_network) &&
      h("small", {}, t("challenge.sameNetworkMeans")),
  );
}

/** @param {Challenge} challenge */
function standingsPanel(challenge) {
  const { id, total, day, closed, deal_open, attempt } = challenge;
  const isEmpty = !total && !attempt?.standing;
  return h(
    "section",
    { class: "panel stack", "aria-label": t("challenge.standings") },
    h(
      "header",
      {},
      h("h2", {}, t("challenge.standings")),
      !isEmpty && h("small", {}, t("challenge.players", { count: total })),
    ),
    isEmpty
      ? quiet(t(closed ? "challenge.nobodyPlayed" : "challenge.nobody"))
      : pager(challenge, (query) => asViewer(() => client.getChallenge(id, query)), standingsTable),
    !isEmpty &&
      !deal_open &&
      h(
        "small",
        {},
        closed
          ? t("challenge.lastAttempts")
          : t(day ? "challenge.dailySecret" : "challenge.secret"),
      ),
  );
}
