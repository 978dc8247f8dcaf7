/** A finished race's podium and table. */

import { figureOf, GAMES } from "../games/catalog.js";
import { h } from "../ui/dom.js";
import { dotted, stopwatch } from "../ui/format.js";
import { avatar, colourIndex, nameTag, racerNote, scoreTable } from "../ui/people.js";
import { words } from "../words/common.js";
import { resultWords } from "../words/results.js";
import { isPhotoFinish } from "./photo_finish.js";

/** @import {Replay, Result, Settings} from "../../js/src/protocol.js" */
/** @import {Connection} from "../sdk.js" */

/** @typedef {Result & {name: string, index: number, moves: number, ping_ms?: number | null}} Finisher */

/**
 * @param {Connection} connection
 * @returns {Finisher[]}
 */
export function finishersIn({ room, progress }) {
  const racers = room.race?.racers ?? [];
  return (room.race?.results ?? []).map((result) => {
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
  return results.map((result) => {
    const index = runs.findIndex(({ player }) => player === result.player);
    return { ...runs[index], ...result, index, moves: runs[index].moves.length };
  });
}

/** @param {Result} finisher @param {Settings} settings */
export function feat(finisher, settings) {
  const byTime = finisher.status === "won" && settings.scoring === "time";
  return byTime ? stopwatch(finisher.elapsed_ms) : figureOf(finisher, settings);
}

/** The time that ranks equal scores. Races from before it was told have only their last move's. */
const decidingTime = (/** @type {Result} */ result) =>
  stopwatch(result.reached_ms ?? result.elapsed_ms);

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
 * @template {{name: string, index: number, place: number}} P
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
        avatar(person.name, person.index),
        nameTag(person.name),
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
  return podiumOf(finishers, (finisher) => [
    feat(finisher, settings),
    isSplitByTime(finisher) && h("small", {}, decidingTime(finisher)),
  ]);
}

/** @param {Finisher[]} finishers @param {Settings} settings */
export function photoFinishes(finishers, settings) {
  const { waitsAMove } = GAMES[settings.game];
  const close = finishers.flatMap((behind, index) => {
    const ahead = finishers[index - 1];
    if (settings.scoring !== "time" || !ahead || !isPhotoFinish(ahead, behind, waitsAMove)) return [];
    const gap = behind.elapsed_ms - ahead.elapsed_ms;
    return h(
      "p",
      { class: "photo-finish" },
      h("strong", {}, resultWords.results.photoFinish),
      " ",
      resultWords.results.withinPing(ahead.name, behind.name, gap),
    );
  });
  return close.slice(0, 3);
}

/** @param {Finisher[]} finishers @param {Settings} settings @param {string | null} [you] */
export function resultsTable(finishers, settings, you) {
  const { headings, cells } = meritColumns(settings);
  const rows = finishers.map((finisher) => ({
    ...finisher,
    place: finishers.length > 1 ? finisher.place : "–",
    note: dotted(marksOf(finisher), resultWords.results.moves(finisher.moves), racerNote(finisher)),
    cells: cells(finisher),
  }));
  return scoreTable(headings, rows, you);
}

/** @param {Result} result */
export const marksOf = (result) =>
  dotted(words.statuses[result.status], result.too_fast && words.tooFast);
