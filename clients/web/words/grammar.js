/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** Keeps a right-to-left name from reordering its sentence. @param {string} name */
export const named = (name) => `\u2068${name}\u2069`;

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds === 0) return "None";
  return seconds % 60 ? counted(seconds, "second") : counted(seconds / 60, "minute");
}
