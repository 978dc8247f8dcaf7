/** A race's finishers, and the figures by which each is shown. */

import { figureOf } from "../../games/catalog.js";
import { dotted, stopwatch } from "../../ui/format.js";
import { colourIndex } from "../../ui/people.js";
import { measure, t } from "../../words.js";
import { endingOf } from "../watching/board_panel.js";
import { isCreditShown } from "./lag_credit.js";

/** @import {Replay, Result, Settings} from "../../../js/src/protocol.js" */
/** @import {Connection} from "../../sdk.js" */

/**
 * @typedef {Result & {shownCredit?: number}} Shown With no `shownCredit`, its times are the clock's.
 * @typedef {Shown & {name: string, index: number, moves: number, team?: number | null, ping_ms?: number | null, head_start_s?: number, bot?: boolean, ghost?: boolean}} Finisher
 */

/** @template {Result} R @param {R[]} results @returns {(R & Shown)[]} */
export const withCredits = (results) =>
  isCreditShown(results)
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

/** The time of a win that is ranked by time, or else the score. @param {Shown} finisher @param {Settings} settings */
export function achievement(finisher, settings) {
  const byTime = finisher.status === "won" && settings.scoring === "time";
  return byTime
    ? stopwatch(finisher.elapsed_ms - (finisher.shownCredit ?? 0))
    : figureOf(finisher, settings);
}

/** The time that ranks equal scores. The oldest stored races have no `reached_ms`. */
export const clockMs = (/** @type {Result} */ result) => result.reached_ms ?? result.elapsed_ms;

/** A racer who never bettered the deal's own score has no time. @param {Shown} result */
export const decidingTime = (result) =>
  clockMs(result) ? stopwatch(clockMs(result) - (result.shownCredit ?? 0)) : "–";

/** A time under a hundredth of a second gets a third digit, so that it is not 0.00. @param {number} ms */
export function inSeconds(ms) {
  const digits = ms < 10 ? 3 : 2;
  return measure(ms / 1000, "second", {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
  });
}

/**
 * Spells out a time as the clock's less lag credit. Empty if the credit changes no digit shown.
 * @param {Shown} result
 */
export function creditSum(result, isShort = false) {
  const ms = clockMs(result);
  // A stopwatch drops the thousandths, and the sum has to add up as it is shown.
  const hundredths = Math.floor(ms / 10) - Math.floor((ms - (result.shownCredit ?? 0)) / 10);
  const values = { clock: stopwatch(ms), credit: inSeconds(hundredths * 10) };
  return hundredths ? t(isShort ? "credit.shortSum" : "credit.sum", values) : "";
}

/** What a place rests on: the score, and the time where that counts. @param {Settings} settings */
export function meritColumns(settings) {
  const isTimed = settings.scoring === "time";
  return {
    headings: [
      t("results.columns.place"),
      t("results.columns.racer"),
      t("results.columns.result"),
      ...(isTimed ? [t("results.time")] : []),
    ],
    cells: (/** @type {Result} */ result) => [
      figureOf(result, settings),
      ...(isTimed ? [decidingTime(result)] : []),
    ],
  };
}

/** @param {Result} result */
export const marksOf = (result) => dotted(endingOf(result), result.too_fast && t("app.tooFast"));
