/** A seed's link: what it deals, and the ways to play it. Opening it makes no room. */

import { GAMES } from "../games/catalog.js";
import { readSeedLink } from "../games/seed_link.js";
import { summary } from "../games/summary.js";
import { memoryOf } from "../room/memory.js";
import { navigate } from "../router.js";
import { asPlayer, client } from "../session.js";
import { noticeView } from "../shell/error_page.js";
import { cardFan, formPage, heading, homeButton } from "../shell/frame.js";
import { nameField, signInLink } from "../shell/player_fields.js";
import { button } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { quiet } from "../ui/layout.js";
import { explain } from "../ui/notices.js";
import { sentences, t } from "../words.js";

/** @import {Settings, SettingsChange} from "../../js/src/protocol.js" */

/** @param {import("../router.js").Visit} visit @param {string} game */
export function page({ show }, game) {
  try {
    const link = readSeedLink(game, location.search);
    show(offer(link), t("seed.page.title", { game: GAMES[link.game].title }));
  } catch (error) {
    const why = sentences(explain(error), t("seed.page.advice"));
    show(
      noticeView({ title: t("seed.page.broken"), text: why }, homeButton()),
      t("seed.page.broken"),
    );
  }
}

/** @param {ReturnType<typeof readSeedLink>} link */
function offer(link) {
  const { title, presets } = GAMES[link.game];
  const settings = { ...presets[0].settings, ...link };
  const name = nameField();

  /** @param {SettingsChange} [more] */
  async function open(more) {
    const create = () => client.createRoom({ ...settings, ...more });
    const { code } = await asPlayer(create, name.input.value);
    Object.assign(memoryOf(code), { seed: link.deal.seed, seedInUse: link.deal.seed });
    return code;
  }
  async function playSolo() {
    const code = await open({ max_players: 1, countdown_s: 0 });
    await client.send(code, { type: "start" });
    navigate(`/r/${code}`);
  }
  const race = button(t("home.raceAFriend"), async () => navigate(`/r/${await open()}`), {
    class: "primary",
  });
  // There is no host yet to have chosen the deal, so the summary says nothing of it.
  const rules = {
    ...settings,
    lag_credit: true,
    deal: { kind: "random" },
    series: { kind: "none" },
  };
  return formPage(
    race,
    cardFan(),
    heading(t("seed.page.title", { game: title })),
    h(
      "p",
      { class: "seed-name" },
      h("small", {}, t("seed.page.seed")),
      h("bdi", {}, link.deal.seed),
    ),
    quiet(sentences(summary(/** @type {Settings} */ (rules)), t("seed.page.promise"))),
    name.element,
    race,
    button(t("home.playSolo"), playSolo, { icon: "play" }),
    signInLink(),
  );
}
