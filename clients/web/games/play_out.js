/** @import {Move, Settings} from "../../js/src/protocol.js" */
/** @import {Game} from "./game.js" */

/**
 * A finished run's board as dealt, and after each move.
 * @param {Pick<Game, "deal" | "after">} game
 * @param {{settings: Settings, deck: string[]}} replay
 * @param {Move[]} moves
 */
export function playOut(game, { settings, deck }, moves) {
  const line = [game.deal(settings, deck)];
  const boards = [line[0]];
  for (const move of moves) {
    if (move.kind === "undo") line.pop();
    else line.push(game.after(line[line.length - 1], move, settings, deck));
    boards.push({ ...line[line.length - 1], n: boards.length });
  }
  return boards;
}
