/** What the solver says of a finished race. */

import { linkButton } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { resultWords } from "../words/results.js";

/** @import {Analysis, Result} from "../../js/src/protocol.js" */

const text = resultWords.analysis;

/**
 * @param {Analysis} analysis
 * @param {Pick<Result, "player" | "status">} run
 * @returns {string} Empty if there is nothing to say.
 */
export function verdictOn(analysis, { player, status }) {
  const found = analysis.runs.find((run) => run.player === player);
  if (!found || !analysis.winnable || status === "won") return "";
  return found.lost_at ? text.slip(found.lost_at, found.better_card) : text.stillAlive;
}

/**
 * @param {Analysis} analysis
 * @param {string | false} bestLineLink
 * @param {string} [verdict]
 */
export function hindsight(analysis, bestLineLink, verdict) {
  return h(
    "div",
    { class: "hindsight" },
    verdict && h("p", {}, h("strong", {}, verdict)),
    h("p", {}, text.deal(analysis), " ", h("small", {}, text.caveat)),
    analysis.line &&
      bestLineLink &&
      linkButton(text.playLine(analysis.par), bestLineLink, { icon: "bulb", class: "small" }),
  );
}
