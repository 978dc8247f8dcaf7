/** What to say about a bad connection. */

import { counted } from "./grammar.js";

export const networkWords = {
  reconnecting: "Reconnecting…",
  stalled: "The server isn't answering…",
  unreachable: "Can't reach the server.",
  keepsTrying: "This page keeps trying.",
  /** @param {number} count @param {boolean} isOver */
  lostMoves: (count, isOver) =>
    isOver
      ? `The race ended before the server had confirmed your last ${counted(count, "move")}.`
      : `Your last ${counted(count, "move")} did not count: the board had changed.`,
  /** @type {Record<string, string>} What the title of a hidden tab says, by the room's phase. */
  calls: { countdown: "⏱ The race is starting!", racing: "▶ The race is on!" },
};
