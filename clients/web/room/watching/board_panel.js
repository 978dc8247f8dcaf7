/** A racer's board under their name, only to look at: in a replay, or live. */

import { figureOf } from "../../games/catalog.js";
import { h, write } from "../../ui/dom.js";
import { dotted } from "../../ui/format.js";
import { avatar, nameTag, standInLabel } from "../../ui/people.js";
import { measure, t } from "../../words.js";
import { teamName } from "../contest/teams.js";

/** @import {Board, Settings} from "../../../js/src/protocol.js" */

/** How a run ended. Empty while it goes on. @param {{status: string}} run */
export const endingOf = ({ status }) => (status === "playing" ? "" : t(`statuses.${status}`));

/**
 * @param {import("../../games/game.js").Game} game
 * @param {Settings} settings
 * @param {{name: string, bot?: boolean, ghost?: boolean, team?: number | null, head_start_s?: number}} racer
 * @param {number} index
 * @param {string} [note] Shown above the board.
 */
export function boardPanel(game, settings, racer, index, note) {
  const [table, caption, rank] = [game.view(), h("small"), h("strong")];
  const who = h("span", { class: "who" }, nameTag(racer.name), caption);
  const header = h("header", {}, avatar(racer.name, index, racer.team), who, rank);
  const props = { class: "panel felt run" };
  const element = h("section", props, header, note && h("small", {}, note), table.element);
  const ahead =
    racer.head_start_s && t("headStart.mark", { time: measure(racer.head_start_s, "second") });
  const label = dotted(teamName(racer.team), standInLabel(racer), ahead);
  /** @type {Board | undefined} */
  let shown;

  /** @param {Board} board @param {string | false} ending How the run ended, once it has. */
  function show(board, ending) {
    const move = t("replay.move", { move: board.n });
    write(caption, dotted(label, move, figureOf(board, settings), ending));
    if (board !== shown) table.show(board, board.n - 1 === shown?.n);
    shown = board;
  }
  return { element, rank, show, point: table.point };
}
