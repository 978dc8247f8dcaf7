/** The words of a race that is over. */

import { counted, named } from "./grammar.js";

/** @type {Record<string, string>} */
const SYMBOLS = { C: "♣", D: "♦", H: "♥", S: "♠" };

export const resultWords = {
  results: {
    /** @param {string[]} names @param {boolean} withYou */
    winners(names, withYou) {
      if (names.length > 1) return withYou ? "You share first place!" : "A tie for first place!";
      return withYou ? "You win!" : `${named(names[0])} wins!`;
    },
    podium: "Podium",
    columns: ["#", "Racer", "Result"],
    time: "Time",
    calledOff: "Called off",
    /** @param {boolean} isCalledOff */
    cutShort: (isCalledOff) =>
      `The host ended this race early, so it sets no record${isCalledOff ? " and counts in no series" : ""}.`,
    moves: (/** @type {number} */ count) => counted(count, "move"),
    photoFinish: "Photo finish!",
    /** @param {string} ahead @param {string} behind @param {number} ms */
    withinPing: (ahead, behind, ms) =>
      `${named(ahead)} and ${named(behind)} were ${(ms / 1000).toFixed(2)} s apart, less than the difference in their pings is worth.`,
    chart: "How the race went",
    replay: "Watch the replay",
    toLobby: "Lobby and rules",
  },
  analysis: {
    /** @param {number} n @param {string | null} card */
    slip: (n, card) =>
      `Move ${n} lost it: ${card ? `the ${card.replace("T", "10").replace(/.$/, (suit) => SYMBOLS[suit])}` : "a draw"} kept the win alive.`,
    stillAlive: "It could still have been won from here.",
    /** @param {import("../../js/src/protocol.js").Analysis} analysis */
    deal({ winnable, par, most_cards }) {
      if (winnable) return par ? `Par for this deal is ${par} moves.` : "This deal can be won.";
      if (winnable === null) return "The solver can't tell whether this deal can be won.";
      return `This deal can't be won${most_cards === null ? "" : `: at best ${counted(most_cards, "card")} can be cleared`}.`;
    },
    caveat: "The solver uses cards that you couldn't see.",
    playLine: (/** @type {number | null} */ par) =>
      par ? "Play the best line" : "Play a winning line",
    solver: "The solver",
  },
  screen: {
    joinAt: (/** @type {string} */ address) => `Join at ${address}`,
  },
};
