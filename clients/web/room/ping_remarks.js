/** Remarks on what ping did to a race's places: lag credit's changes, or else photo finishes. */

import { GAMES } from "../games/catalog.js";
import { h } from "../ui/dom.js";
import { resultWords } from "../words/results.js";
import { clockMs } from "./finishers.js";
import { countedMs, upsets } from "./lag_credit.js";
import { isPhotoFinish } from "./photo_finish.js";

/** @import {Settings} from "../../js/src/protocol.js" */
/** @import {Finisher} from "./finishers.js" */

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
 * @param {Finisher[]} finishers
 * @param {Settings} settings
 * @param {string | null} you
 */
export const remarksOn = (finishers, settings, you) =>
  settings.lag_credit ? [creditRemark(finishers, you)] : photoFinishes(finishers, settings);
