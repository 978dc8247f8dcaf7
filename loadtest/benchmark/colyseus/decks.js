import { readFileSync } from "node:fs";

/**
 * Deals a file's decks, one a line, in rotation.
 * @param {string} path
 * @returns {() => string[]}
 */
export function dealFrom(path) {
  const decks = readFileSync(path, "utf8")
    .split("\n")
    .flatMap((line, index) => {
      if (!line.trim()) return [];
      const cards = line.match(/\b[A2-9TJQK][CDHS]\b/g) ?? [];
      if (cards.length === 52 && new Set(cards).size === 52) return [cards];
      throw new Error(`line ${index + 1} of ${path} is not 52 different cards`);
    });
  if (decks.length === 0) throw new Error(`${path} has no decks`);
  let dealt = 0;
  return () => decks[dealt++ % decks.length];
}
