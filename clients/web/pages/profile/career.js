/** The panels of what a player has done: records, history and rivals. */

import { figureOf, GAME_NAMES, GAMES } from "../../games/catalog.js";
import { achievement, marksOf } from "../../room/results/finishers.js";
import { Refused } from "../../sdk.js";
import { client, myId } from "../../session.js";
import { linkButton } from "../../ui/buttons.js";
import { fill, h } from "../../ui/dom.js";
import { dotted, stopwatch } from "../../ui/format.js";
import { quiet, titledPanel } from "../../ui/layout.js";
import { pager } from "../../ui/pager.js";
import { avatar, racerNote, whoTag } from "../../ui/people.js";
import { messagesIn, moment, named, ordinal, t } from "../../words.js";

/** @import * as Wire from "../../../js/src/protocol.js" */
/** @import {Child} from "../../ui/dom.js" */

/** A replay younger than this is linked to without asking whether it is still there. */
const SURELY_KEPT_MS = 86_400_000;

/**
 * A panel whose rows come from the server a page at a time.
 * @template {Wire.Paged} P
 * @param {string} title
 * @param {string} ifEmpty
 * @param {P} first
 * @param {(page: Wire.PageQuery) => Promise<P>} load
 * @param {(page: P) => HTMLElement[]} rowsOf
 */
export function listPanel(title, ifEmpty, first, load, rowsOf) {
  const draw = (/** @type {P} */ page) => h("ol", { class: "people ruled" }, ...rowsOf(page));
  return titledPanel(title, first.total ? pager(first, load, draw) : quiet(ifEmpty));
}

/** A replay expires, and a challenge's may be secret until it closes. @param {string} race */
const canWatch = (race) =>
  client.getReplay(race).then(
    () => true,
    (error) => !(error instanceof Refused),
  );

/** @param {Wire.VariantRecord} record @param {typeof canWatch} isOpen */
function recordCard(record, isOpen) {
  const { game, options } = record;
  const variant = Object.entries(options).map(
    ([name, value]) => value && GAMES[game].options[name]?.short(Number(value)),
  );
  /** @param {Wire.Best | null} best @param {(value: number) => string} spell */
  function linked(best, spell) {
    if (!best) return null;
    const shown = h("span", {}, spell(best.value));
    const link = h("a", { href: `/replay/${best.race}` }, spell(best.value));
    isOpen(best.race).then((open) => open && shown.replaceWith(link));
    return shown;
  }
  // A record holds only a score. In a game that counts cards left, that is minus their number.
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
  const figures = Object.entries(messagesIn("profile.figures")).map(([name, label]) => {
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

function dailyStreaks() {
  return GAME_NAMES.map((game) => {
    const link = h("a", { class: "streak-days", href: `/daily/${game}`, hidden: true });
    client.getDaily(game, { limit: 1 }).then(
      ({ streak_days }) => {
        link.hidden = !streak_days;
        fill(
          link,
          dotted(
            t("challenge.streak", { count: streak_days ?? 0 }),
            t("profile.dailyOf", { game: GAMES[game].title }),
          ),
        );
      },
      () => {},
    );
    return link;
  });
}

/** @param {Pick<Wire.PastRace, "opens_at">} past */
const isSecret = ({ opens_at }) => (opens_at ?? 0) > Date.now();

/** @param {Wire.Records} records @param {Wire.History} history Its first page. */
export function recordsPanel({ records }, history) {
  const secret = history.races.filter(isSecret).map(({ race }) => race);
  /** One race often holds several bests. @type {Record<string, Promise<boolean>>} */
  const asked = {};
  /** @param {string} race */
  const isOpen = (race) =>
    (asked[race] ??= secret.includes(race) ? Promise.resolve(false) : canWatch(race));
  const cards = records.map((record) => recordCard(record, isOpen));
  return titledPanel(
    t("profile.records"),
    ...dailyStreaks(),
    ...cards,
    !cards.length && quiet(t("profile.noRecords")),
    h("small", {}, t("profile.whatCounts")),
  );
}

/**
 * Names whoever set a challenge, if they are among its leaders, or else the best of the rivals.
 * @param {Wire.Challenge} challenge
 */
function rivalIn({ creator, standings, total, attempt }) {
  if (!creator) return "";
  const rivals = standings.filter(({ player }) => player !== myId());
  const rival = rivals.find(({ player }) => player === creator.id) ?? rivals[0];
  if (!rival) return t("profile.unanswered");
  const [name, count] = [named(rival.name), total - (attempt?.ranked ? 2 : 1)];
  return t(count > 0 ? "profile.againstAndOthers" : "profile.against", { name, count });
}

/** @param {Wire.PastRace} past */
function pastRow(past) {
  const { race, ended_at, settings, racers, result, challenge, event, ranked, cut_short } = past;
  const place = t("challenge.placed", { place: ordinal(result.place), total: racers });
  const occasion = challenge?.startsWith("daily-")
    ? t("profile.daily")
    : challenge && t("profile.challenge");
  const kind =
    dotted(
      past.quick ? t("quick.race") : event ? t("profile.heat") : occasion,
      (racers > 1 || challenge) && ranked && place,
    ) || t("profile.solo");
  const title = h("strong", {}, dotted(GAMES[settings.game].title, kind));
  // The page of a challenge or an event knows whether its replays are open yet.
  const standings = challenge ? `/c/${challenge}` : event && `/e/${event}`;
  const link = standings
    ? linkButton(t("profile.standings"), standings, { class: "small" })
    : linkButton(t("profile.replay"), `/replay/${race}`, { class: "small" });
  const expire = () => link.replaceWith(h("small", {}, t("profile.expired")));
  if (challenge) {
    client.getChallenge(challenge, { limit: 10 }).then(
      (found) => title.after(h("small", {}, rivalIn(found))),
      (error) => error.code === "challenge_not_found" && expire(),
    );
  } else if (!event && !isSecret(past) && Date.now() - ended_at > SURELY_KEPT_MS) {
    canWatch(race).then((open) => open || expire());
  }
  return h(
    "li",
    {},
    h(
      "span",
      { class: "who" },
      title,
      h(
        "small",
        {},
        dotted(marksOf(result), achievement(result, settings), cut_short && t("profile.cutShort")),
      ),
      h("small", {}, moment(ended_at)),
      isSecret(past) &&
        h("small", {}, t("quick.replayOpens", { when: moment(past.opens_at ?? 0) })),
    ),
    (event || !isSecret(past)) && link,
  );
}

/** @param {Wire.History} first */
export const historyPanel = (first) =>
  listPanel(
    t("profile.history"),
    t("profile.noHistory"),
    first,
    (page) => client.getHistory(page),
    ({ races }) => races.map(pastRow),
  );

/** @param {Wire.Rival} rival @param {number} index */
function rivalRow({ player, wins, losses, ties }, index) {
  const tally = t(ties ? "profile.tallyWithTies" : "profile.tally", { wins, losses, ties });
  return h(
    "li",
    {},
    avatar(player.name, index + 1),
    whoTag(player.name, dotted(tally, racerNote(player))),
    h("strong", { class: "tally", "aria-hidden": "true" }, `${wins}–${losses}`),
  );
}

/** @param {Wire.Rivals} first */
export const rivalsPanel = (first) =>
  listPanel(
    t("profile.rivals"),
    t("profile.noRivals"),
    first,
    (page) => client.getRivals(page),
    ({ rivals }) => rivals.map(rivalRow),
  );
