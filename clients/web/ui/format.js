import { number } from "../words.js";

const DECIMAL_MARK = number(0.5)[1];

/** @param {number} ms */
export function clock(ms) {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @param {number} ms */
export const stopwatch = (ms) =>
  clock(ms) + DECIMAL_MARK + String(Math.floor(ms / 10) % 100).padStart(2, "0");

/** @param {string} code */
export const spacedCode = (code) => `${code.slice(0, 3)} ${code.slice(3)}`;

/** @param {unknown[]} notes The empty ones are left out. */
export const dotted = (...notes) => notes.filter(Boolean).join(" · ");

/** @type {Record<string, string>} */
const SUIT_SIGNS = { C: "♣", D: "♦", H: "♥", S: "♠" };

/** "10♦" for "TD", in that order even in a sentence that runs right to left. @param {string} card */
export const shortCard = ([rank, suit]) =>
  `\u2066${rank.replace("T", "10")}${SUIT_SIGNS[suit]}\u2069`;
