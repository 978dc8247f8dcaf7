/** The notice under a board that can no longer be cleared. */

import { button } from "../../ui/buttons.js";
import { fill, h } from "../../ui/dom.js";
import { announce } from "../../ui/notices.js";
import { t } from "../../words.js";

/** @import {Board} from "../../../js/src/protocol.js" */
/** @import {Game} from "../../games/game.js" */

/** @param {Game} game @param {() => void} resign */
export function adviceNotice(game, resign) {
  const element = h("div", { class: "advice row", hidden: true });
  /** @type {Board | null} */
  let judged = null;
  /** @type {string | undefined} Advice that was put away stays away until it changes. */
  let given;
  const putAway = () => {
    element.hidden = true;
  };

  /** @param {Board | null} board The confirmed board, since only the server finds dead ends. */
  function update(board) {
    if (board === judged) return;
    judged = board;
    const advice = board?.status === "playing" ? game.advice?.(board) : undefined;
    if (advice?.text === given) return;
    given = advice?.text;
    element.hidden = !advice;
    if (!advice) return;
    announce(advice.text);
    fill(
      element,
      h("p", {}, advice.text),
      advice.isSpent && button(t("race.resign"), resign, { class: "small primary" }),
      button(t("race.resignQuestion.no"), putAway, { class: "small" }),
    );
  }
  return { element, update };
}
