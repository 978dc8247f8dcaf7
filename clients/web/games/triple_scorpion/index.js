import * as rules from "../../../js/src/rules/triple_scorpion.js";
import { listed, messagesIn, sentences, t } from "../../words.js";
import { cardName } from "../card.js";
import { view } from "./view.js";

/** @import {Shift, TripleScorpionBoard} from "../../../js/src/protocol.js" */

/** @type {import("../game.js").GameOf<TripleScorpionBoard, Shift>} */
export const game = {
  ...rules,
  view,
  nudges: messagesIn("nudges"),
  level: (board) => board.links,
  pitch: () => 1,
  gauges: ({ cards_left, links }) => [
    { label: t("gauges.cardsLeft"), value: cards_left },
    { label: t("gauges.links"), value: links },
  ],
  done: (counts) => 1 + counts.score / rules.CARDS,
  advice({ dead_end, can_link }) {
    if (!dead_end) return undefined;
    const text = t(can_link ? "games.triple_scorpion.linksLeft" : "games.triple_scorpion.deadEnd");
    return { text, isSpent: !can_link };
  },
  describe({ piles, links, cards_left }) {
    const ends = piles.map((cards) =>
      cards.length ? cardName(cards.at(-1) ?? "") : t("spokenBoard.emptyPile"),
    );
    const moves = rules
      .legal({ piles })
      .map(({ pile, index, to }) =>
        t("spokenBoard.move", { card: cardName(piles[pile][index]), from: pile + 1, to: to + 1 }),
      );
    return sentences(
      t("spokenBoard.links", { count: links }),
      t("spokenBoard.cardsLeft", { count: cards_left }),
      moves.length ? t("spokenBoard.moves", { moves: listed(moves) }) : t("spokenBoard.noMoves"),
      t("spokenBoard.pileEnds", { cards: listed(ends) }),
    );
  },
};
