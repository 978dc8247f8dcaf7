/** A finished race's podium and table. */

import { figureOf, GAMES } from "../games/catalog.js";
import { h } from "../ui/dom.js";
import { dotted, stopwatch } from "../ui/format.js";
import { avatar, colourIndex, nameTag, racerNote, scoreTable, standInLabel } from "../ui/people.js";
import { words } from "../words/common.js";
import { partyWords } from "../words/party.js";
import { resultWords } from "../words/results.js";
import { countedMs, isCreditTold, upsets } from "./lag_credit.js";
import { isPhotoFinish } from "./photo_finish.js";

/** @import {Replay, Result, Settings} from "../../js/src/protocol.js" */
/** @import {Connection} from "../sdk.js" */

/**
 * @typedef {Result & {shownCredit?: number}} Shown With no `shownCredit`, its times are the clock's.
 * @typedef {Shown & {name: string, index: number, moves: number, team?: number | null, ping_ms?: number | null, bot?: boolean, ghost?: boolean}} Finisher
 */

/** @template {Result} R @param {R[]} results @returns {(R & Shown)[]} */
export const withCredits = (results) =>
  isCreditTold(results)
    ? results.map((each) => ({ ...each, shownCredit: each.credit_ms }))
    : results;

/**
 * @param {Connection} connection
 * @returns {Finisher[]}
 */
export function finishersIn({ room, progress }) {
  const racers = room.race?.racers ?? [];
  return withCredits(room.race?.results ?? []).map((result) => {
    const racer = racers[racers.findIndex(({ id }) => id === result.player)];
    const index = colourIndex(room, result.player);
    return { ...racer, ...result, index, moves: progress.get(result.player)?.n ?? 0 };
  });
}

/**
 * @param {Replay} replay
 * @returns {Finisher[]}
 */
export function finishersOf({ runs, results }) {
  return withCredits(results).map((result) => {
    const index = runs.findIndex(({ player }) => player === result.player);
    return { ...runs[index], ...result, index, moves: runs[index].moves.length };
  });
}

/** @param {Shown} finisher @param {Settings} settings */
export function feat(finisher, settings) {
  const byTime = finisher.status === "won" && settings.scoring === "time";
  return byTime
    ? stopwatch(finisher.elapsed_ms - (finisher.shownCredit ?? 0))
    : figureOf(finisher, settings);
}

/** The time that ranks equal scores. Races from before it was told have only their last move's. */
const clockMs = (/** @type {Result} */ result) => result.reached_ms ?? result.elapsed_ms;

/** @param {Shown} result */
export const decidingTime = (result) => stopwatch(clockMs(result) - (result.shownCredit ?? 0));

/**
 * How a credited time comes about, or "" if the credit does not show in it.
 * @param {Shown} result
 */
export function creditSum(result, inWords = resultWords.credit.sum) {
  const ms = clockMs(result);
  // A stopwatch drops the thousandths, and the sum has to add up as it is shown.
  const hundredths = Math.floor(ms / 10) - Math.floor((ms - (result.shownCredit ?? 0)) / 10);
  return hundredths ? inWords(stopwatch(ms), hundredths * 10) : "";
}

/** What a place rests on: the score, and the time where that counts. @param {Settings} settings */
export function meritColumns(settings) {
  const isTimed = settings.scoring === "time";
  return {
    headings: [...resultWords.results.columns, ...(isTimed ? [resultWords.results.time] : [])],
    cells: (/** @type {Result} */ result) => [
      figureOf(result, settings),
      ...(isTimed ? [decidingTime(result)] : []),
    ],
  };
}

/**
 * @template {{name: string, index: number, place: number, team?: number | null, bot?: boolean, ghost?: boolean}} P
 * @param {P[]} ranked
 * @param {(person: P) => import("../ui/dom.js").Child[]} merit What is written on their step.
 */
export function podiumOf(ranked, merit) {
  const steps = ranked
    .slice(0, 3)
    .map((person) =>
      h(
        "li",
        { "data-place": person.place },
        avatar(person.name, person.index, person.team),
        nameTag(person.name),
        standInLabel(person) && h("small", { class: "stand-in" }, standInLabel(person)),
        h("div", { class: "step" }, h("strong", {}, person.place), ...merit(person)),
      ),
    );
  return h("ol", { class: "podium", "aria-label": resultWords.results.podium }, ...steps);
}

/** @param {Finisher[]} finishers @param {Settings} settings */
export function podium(finishers, settings) {
  /** @param {Finisher} finisher */
  const isSplitByTime = ({ score, place, status }) =>
    status !== "won" && finishers.some((other) => other.score === score && other.place !== place);
  const ranked = finishers.filter(({ unranked }) => !unranked);
  return podiumOf(ranked, (finisher) => {
    const showsTime = finisher.status === "won" || isSplitByTime(finisher);
    const sum = showsTime && creditSum(finisher, resultWords.credit.shortSum);
    return [
      feat(finisher, settings),
      isSplitByTime(finisher) && h("small", {}, decidingTime(finisher)),
      sum && h("small", { class: "credit" }, sum),
    ];
  });
}

/** @param {string} headline @param {string} detail */
const remark = (headline, detail) =>
  h("p", { class: "remark" }, h("strong", {}, headline), " ", detail);

/**
 * Tells of one place that credit changed: yours, or else the highest.
 * @param {Finisher[]} finishers
 * @param {string | null} [you]
 */
export function creditRemark(finishers, you) {
  const pairs = upsets(finishers);
  if (!pairs.length) return null;
  const text = resultWords.credit;
  const [gainer, other] =
    pairs.find((pair) => pair.some(({ player }) => player === you)) ?? pairs[0];
  const later = clockMs(gainer) - clockMs(other);
  const lead = countedMs(other) - countedMs(gainer);
  const why = text.because(gainer.name, other.name, later, later + lead);
  return remark(lead ? text.changedOrder : text.madeTie, why);
}

/** @param {Finisher[]} finishers @param {Settings} settings */
function photoFinishes(finishers, settings) {
  const { waitsAMove } = GAMES[settings.game];
  const close = finishers.flatMap((behind, index) => {
    const ahead = finishers[index - 1];
    if (
      settings.scoring !== "time" ||
      !ahead ||
      behind.unranked ||
      !isPhotoFinish(ahead, behind, waitsAMove)
    )
      return [];
    const gap = behind.elapsed_ms - ahead.elapsed_ms;
    return remark(
      resultWords.results.photoFinish,
      resultWords.results.withinPing(ahead.name, behind.name, gap),
    );
  });
  return close.slice(0, 3);
}

/**
 * What ping did to the places, or may have done.
 * @param {Finisher[]} finishers
 * @param {Settings} settings
 * @param {string | null} you
 */
export const remarksOn = (finishers, settings, you) =>
  settings.lag_credit ? [creditRemark(finishers, you)] : photoFinishes(finishers, settings);

/** @param {(Omit<Finisher, "moves"> & {moves?: number})[]} finishers @param {Settings} settings @param {string | null} [you] */
export function resultsTable(finishers, settings, you) {
  const { headings, cells } = meritColumns(settings);
  const rows = finishers.map((finisher) => ({
    ...finisher,
    place: finishers.length > 1 && !finisher.unranked ? finisher.place : "–",
    note: dotted(
      partyWords.teams.name(finisher.team),
      finisher.unranked && partyWords.knockout.unranked,
      marksOf(finisher),
      finisher.moves !== undefined && resultWords.results.moves(finisher.moves),
      racerNote(finisher),
    ),
    footnote: creditSum(finisher),
    cells: cells(finisher),
  }));
  const isCredited = rows.some(({ footnote }) => footnote);
  return [
    scoreTable(headings, rows, you),
    isCredited && h("small", {}, resultWords.credit.meaning),
  ];
}

/** @param {Result} result */
export const marksOf = (result) =>
  dotted(words.statuses[result.status], result.too_fast && words.tooFast);
