import { words } from "../../words/common.js";
import { cardName } from "../card.js";
import { isKnown } from "../cards.js";
import { after, check, deal, sizeOf } from "./rules.js";
import { view } from "./view.js";

/** @import {Draw, Play, TriPeaksBoard} from "../../../js/src/protocol.js" */

/** @type {import("../game.js").GameOf<TriPeaksBoard, Play | Draw>} */
export const triPeaks = {
  deal,
  after,
  check,
  view,
  done: (counts, settings) => 1 - counts.cards_left / sizeOf(settings),
  describe(board) {
    const faceUp = board.slots.flatMap((card) => (card && isKnown(card) ? [cardName(card)] : []));
    return words.triPeaks.describe(cardName(board.waste), faceUp, board.stock);
  },
};
