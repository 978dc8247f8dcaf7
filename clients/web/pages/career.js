/** The panels of what a player has done: records, history and rivals. */

import { figureOf, GAMES } from "../games/catalog.js";
import { feat, marksOf } from "../room/podium.js";
import { client } from "../session.js";
import { linkButton } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { dotted, moment, stopwatch } from "../ui/format.js";
import { pager } from "../ui/pager.js";
import { avatar, racerNote, whoTag } from "../ui/people.js";
import { words } from "../words/common.js";
import { lateWords } from "../words/pages.js";

/** @import * as Wire from "../../js/src/protocol.js" */
/** @import {Child} from "../ui/dom.js" */

const text = lateWords.profile;

/** @param {string} title @param {Child[]} content */
export const panel = (title, ...content) =>
  h("section", { class: "panel stack", "aria-label": title }, h("h2", {}, title), ...content);

/** @param {string} why */
const nothing = (why) => h("p", { class: "quiet" }, why);

/** @param {Wire.VariantRecord} record */
function recordCard(record) {
  const { game, options } = record;
  const variant = Object.entries(options).map(
    ([name, value]) => value && GAMES[game].options[name]?.short(Number(value)),
  );
  /** @param {Wire.Best | null} best @param {(value: number) => string} spell */
  const linked = (best, spell) =>
    best && h("a", { href: `/replay/${best.race}` }, spell(best.value));
  // A Tri Peaks score outside `streak` scoring is minus the cards left.
  /** @param {Wire.Settings["scoring"]} scoring */
  const figure = (scoring) => (/** @type {number} */ score) =>
    figureOf({ score, cards_left: Math.abs(score) }, { game, scoring });
  const values = {
    ...record,
    best_time_ms: linked(record.best_time_ms, stopwatch),
    best_score: linked(record.best_score, figure("cards")),
    best_streak_score: linked(record.best_streak_score, figure("streak")),
    best_free_draws_score: linked(record.best_free_draws_score, figure("streak")),
  };
  const figures = Object.entries(text.figures).map(([name, label]) => {
    const value = Reflect.get(values, name);
    return value !== null && h("div", {}, h("dt", {}, label), h("dd", {}, value));
  });
  return h(
    "div",
    { class: "record" },
    h("h3", {}, dotted(GAMES[game].title, ...variant)),
    h("dl", {}, ...figures),
  );
}

/** @param {Wire.Records} records */
export function recordsPanel({ records }) {
  const cards = records.length ? records.map(recordCard) : [nothing(text.noRecords)];
  return panel(text.records, ...cards, h("small", {}, text.whatCounts));
}

/** @param {Wire.PastRace} past */
function pastRow({ race, ended_at, settings, racers, result, challenge, ranked, cut_short }) {
  const place = lateWords.challenge.placed(words.ordinal(result.place), racers);
  const occasion = challenge?.startsWith("daily-") ? text.daily : challenge && text.challenge;
  const kind = dotted(occasion, racers > 1 && ranked && place) || text.solo;
  return h(
    "li",
    {},
    h(
      "span",
      { class: "who" },
      h("strong", {}, dotted(GAMES[settings.game].title, kind)),
      h("small", {}, dotted(marksOf(result), feat(result, settings), cut_short && text.cutShort)),
      h("small", {}, moment(ended_at)),
    ),
    // A challenge's page knows whether its replays are open yet.
    challenge
      ? linkButton(text.standings, `/c/${challenge}`, { class: "small" })
      : linkButton(text.replay, `/replay/${race}`, { class: "small" }),
  );
}

/** @param {Wire.History} first */
export function historyPanel(first) {
  if (!first.total) return panel(text.history, nothing(text.noHistory));
  const list = pager(
    first,
    (page) => client.getHistory(page),
    ({ races }) => h("ol", { class: "people ruled" }, ...races.map(pastRow)),
  );
  return panel(text.history, list);
}

/** @param {Wire.Rival} rival @param {number} index */
function rivalRow(rival, index) {
  const { player, wins, losses } = rival;
  return h(
    "li",
    {},
    avatar(player.name, index + 1),
    whoTag(player.name, dotted(text.tally(rival), racerNote(player))),
    h("strong", { class: "tally", "aria-hidden": "true" }, `${wins}–${losses}`),
  );
}

/** @param {Wire.Rivals} first */
export function rivalsPanel(first) {
  if (!first.total) return panel(text.rivals, nothing(text.noRivals));
  const list = pager(
    first,
    (page) => client.getRivals(page),
    ({ rivals }) => h("ul", { class: "people" }, ...rivals.map(rivalRow)),
  );
  return panel(text.rivals, list);
}
