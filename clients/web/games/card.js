/** Drawing a card. The top third says it all, so it reads at any size and under other cards. */

import { isKnown } from "../../js/src/rules/cards.js";
import { fill, h, svg } from "../ui/dom.js";
import { t } from "../words.js";

/** @type {Record<string, string>} In a box of 100. */
const SUITS = {
  C: "M50 3a22 22 0 0 0-18 35 22 22 0 1 0 13 35c-1 11-5 18-13 24h36c-8-6-12-13-13-24a22 22 0 1 0 13-35A22 22 0 0 0 50 3z",
  D: "M50 1Q67 29 90 50 67 71 50 99 33 71 10 50 33 29 50 1z",
  H: "M50 95C38 76 4 58 4 31 4 4 41-2 50 26 59-2 96 4 96 31c0 27-34 45-46 64z",
  S: "M50 2C38 22 6 37 6 60c0 22 28 27 39 11-1 12-5 20-13 26h36c-8-6-12-14-13-26 11 16 39 11 39-11C94 37 62 22 50 2z",
};
/** @type {Record<string, string>} A plumed cap, a tiara and a crown, worn by the suit. */
const HATS = {
  J: "M29 83q1-16 21-16 6 0 10 2 5-11 19-11-2 12-12 16 3 4 4 9z",
  Q: "M30 83 24 67q12 2 17 9 1-11 9-18 8 7 9 18 5-7 17-9l-6 16z",
  K: "M29 83 25 61l14 10 11-14 11 14 14-10-4 22z",
};

/**
 * @param {string} suit
 * @param {number} x
 * @param {number} y
 * @param {number} size
 */
const pip = (suit, x, y, size) =>
  svg("path", { d: SUITS[suit], transform: `translate(${x} ${y}) scale(${size / 100})` });

/** @param {string} card */
function face([rank, suit]) {
  const index =
    rank === "T" ? { x: 6, textLength: 52, lengthAdjust: "spacingAndGlyphs" } : { x: 8 };
  const hat = HATS[rank];
  const picture = hat
    ? [
        svg("rect", { class: "court", x: 7, y: 52, width: 86, height: 81, rx: 6 }),
        svg("path", { class: "hat", d: hat }),
        pip(suit, 29, 87, 42),
      ]
    : [pip(suit, 17, 60, 66)];
  return svg(
    "svg",
    { class: `face suit-${suit}`, viewBox: "0 0 100 140", "aria-hidden": "true" },
    svg("text", { ...index, y: 42 }, rank === "T" ? "10" : rank),
    pip(suit, 61, 9, 32),
    svg("g", {}, ...picture),
  );
}

/**
 * Shows a card on an element. CSS turns it over when the face appears.
 * @template {HTMLElement} E
 * @param {E} element
 * @param {string} card
 */
export function paint(element, card) {
  if (element.dataset.card === card) return element;
  element.classList.toggle("turning", isKnown(card) && element.dataset.card !== undefined);
  element.dataset.card = card;
  return fill(element, isKnown(card) && face(card));
}

/** @param {string} card */
export const cardPicture = (card) => paint(h("span", { class: "card" }), card);

/** @param {string} card */
export function cardName(card) {
  if (!isKnown(card)) return t("cards.faceDown");
  return t("cards.name", { rank: t(`cards.ranks.${card[0]}`), suit: t(`cards.suits.${card[1]}`) });
}
