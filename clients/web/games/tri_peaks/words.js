import { counted } from "../../words/grammar.js";

export const text = {
  waste: (/** @type {string} */ card) => `Waste: ${card}`,
  draw: (/** @type {number} */ left) => `Draw (${left} left)`,
  /** @param {string} waste @param {string[]} faceUp @param {number} stock */
  describe: (waste, faceUp, stock) =>
    `Waste: ${waste}. Face up: ${faceUp.join(", ")}. ${counted(stock, "draw")} left.`,
  score: "Score",
  cardsLeft: "Cards",
  streak: "Streak",
  /** @type {Record<string, string>} */
  nudges: {
    covered: "That card is still covered",
    notNeighbours: "Pick a card one higher or one lower",
    sameColour: "Red goes on black, and black on red",
    unseen: "Your last draw has not arrived yet",
    stockEmpty: "There are no cards left to draw",
  },
};
