/** A finished race's podium, its table, and the remarks on head starts and lag credit. */

import { h } from "../../ui/dom.js";
import { dotted } from "../../ui/format.js";
import { podiumOf, racerNote, scoreTable } from "../../ui/people.js";
import { measure, named, spaced, t } from "../../words.js";
import { teamName } from "../contest/teams.js";
import {
  achievement,
  clockMs,
  creditSum,
  decidingTime,
  inSeconds,
  marksOf,
  meritColumns,
} from "./finishers.js";
import { countedMs, upsets } from "./lag_credit.js";

/** @import {Settings} from "../../../js/src/protocol.js" */
/** @import {Finisher} from "./finishers.js" */

/** @param {Finisher[]} finishers @param {Settings} settings */
export function podium(finishers, settings) {
  /** @param {Finisher} finisher */
  const isSplitByTime = ({ score, place, status }) =>
    status !== "won" && finishers.some((other) => other.score === score && other.place !== place);
  const ranked = finishers.filter(({ unranked }) => !unranked);
  return podiumOf(ranked, (finisher) => {
    const showsTime = finisher.status === "won" || isSplitByTime(finisher);
    const sum = showsTime && creditSum(finisher, true);
    return [
      achievement(finisher, settings),
      isSplitByTime(finisher) && h("small", {}, decidingTime(finisher)),
      sum && h("small", { class: "credit" }, sum),
    ];
  });
}

/** @param {(Omit<Finisher, "moves"> & {moves?: number})[]} finishers @param {Settings} settings @param {string | null} [you] */
export function resultsTable(finishers, settings, you) {
  const { headings, cells } = meritColumns(settings);
  const rows = finishers.map((finisher) => ({
    ...finisher,
    place: finishers.length > 1 && !finisher.unranked ? finisher.place : "–",
    note: dotted(
      teamName(finisher.team),
      finisher.unranked && t("knockout.unranked"),
      marksOf(finisher),
      finisher.head_start_s &&
        t("headStart.mark", { time: measure(finisher.head_start_s, "second") }),
      finisher.moves !== undefined && t("results.moves", { count: finisher.moves }),
      racerNote(finisher),
    ),
    footnote: creditSum(finisher),
    cells: cells(finisher),
  }));
  const isCredited = rows.some(({ footnote }) => footnote);
  return [scoreTable(headings, rows, you), isCredited && h("small", {}, t("credit.meaning"))];
}

/** How somebody who raced alone did. @param {Pick<Finisher, "name" | "status">} finisher */
export const aloneVerdict = ({ name, status }) =>
  t(status === "won" ? "results.alone.cleared" : "results.alone.notCleared", { name: named(name) });

/** Tells of the head start of the best racer who had one. @param {Finisher[]} finishers */
export function headStartRemark(finishers) {
  const [best, ...others] = finishers.filter(({ head_start_s }) => head_start_s);
  if (!best?.head_start_s || finishers.length < 2) return null;
  const told = t(others.length ? "headStart.hadWithOthers" : "headStart.had", {
    name: named(best.name),
    time: measure(best.head_start_s, "second"),
    count: others.length,
  });
  return h("p", { class: "remark" }, told);
}

/**
 * Tells of one place that credit changed: yours, or else the highest.
 * @param {Finisher[]} finishers
 * @param {string | null} [you]
 */
export function creditRemark(finishers, you) {
  const pairs = upsets(finishers);
  if (!pairs.length) return null;
  const [gainer, other] =
    pairs.find((pair) => pair.some(({ player }) => player === you)) ?? pairs[0];
  const later = clockMs(gainer) - clockMs(other);
  const lead = countedMs(other) - countedMs(gainer);
  const why = t(later ? "credit.because.behind" : "credit.because.level", {
    name: named(gainer.name),
    rival: named(other.name),
    gap: inSeconds(later),
    wait: inSeconds(later + lead),
  });
  const headline = t(lead ? "credit.changedOrder" : "credit.madeTie");
  return h("p", { class: "remark" }, h("strong", {}, spaced(headline)), why);
}
