/** What the app needs of a game. */

import { loadStyles } from "../ui/dom.js";
import { triPeaks } from "./tri_peaks/index.js";

/** @import {Board, Move, Progress, Settings} from "../../js/src/protocol.js" */

/**
 * @typedef {object} Controls How a board's view asks for moves.
 * @property {(move: Move) => void} intend
 * @property {Settings} settings
 */
/**
 * @template B, M
 * @typedef {object} BoardView
 * @property {HTMLElement} element
 * @property {(board: B, animate: boolean) => void} show
 * @property {(move: M) => void} nudge
 * @property {(move: M) => void} point Highlights a move, until the next one is shown.
 * @property {(event: KeyboardEvent) => boolean} key Whether it used the key.
 */
/**
 * @template B, M
 * @typedef {object} GameOf
 * @property {(settings: Settings, deck?: string[]) => B} deal Face down, if there is no deck.
 * @property {(board: B, move: M, settings: Settings, deck?: string[]) => B} after
 *   With no deck, the cards that it turns up are TURNING.
 * @property {(board: B, move: M, settings: Settings) => string} check
 *   "ok", "wait" if it depends on a card that is turning, "ignore", or a key of `words.nudges`.
 * @property {(counts: Pick<Progress, "cards_left" | "score">, settings: Settings) => number} done
 *   From 0 to 1.
 * @property {(board: B) => string} describe For a screen reader.
 * @property {(controls?: Controls) => BoardView<B, M>} view Only to look at, with no controls.
 */
/** @typedef {GameOf<Board, Move>} Game */

const LOADERS = {
  tri_peaks: async () => triPeaks,
  async triple_scorpion() {
    const [code] = await Promise.all([
      import("./triple_scorpion/index.js"),
      loadStyles("scorpion"),
    ]);
    return code.tripleScorpion;
  },
};
/** @type {Map<string, Promise<unknown>>} */
const loading = new Map();

/**
 * Only Tri Peaks comes with the page. Any other game is fetched when first needed.
 * @param {Pick<Settings, "game">} settings
 */
export async function loadGame({ game }) {
  if (!loading.has(game)) loading.set(game, LOADERS[game]());
  try {
    return /** @type {Game} */ (await loading.get(game));
  } catch (error) {
    loading.delete(game);
    throw error;
  }
}
