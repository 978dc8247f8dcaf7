/** The server's refusals name fields and commands. These rewrite them, in order, for a player. */

import { words } from "./common.js";

/** @type {[RegExp, string][]} */
export const PLAIN_REFUSALS = [
  [/^name: /, words.nameIs],
  [/^text: (?=has|is|must|should)/, "your message "],
  [/^too many sockets/, words.tooManyTabs],
  [/^this token .*|^this needs a token.*/, "this device is signed out"],
  [/^max_players: (\d+) players are .*/, "$1 players are here, so the room needs $1 seats or more"],
  [/^seconds: must be less .*/, "a head start must be shorter than the time limit"],
  [/^time_limit_s: must be more than/, "the time limit must be longer than"],
  [/^undo: .*/, "undo is only for races that the best time wins"],
  [/^'.*' has no seat in this room/, "that player has left the room"],
  [/^[a-z_]+(\.\w+)*: (?=has|is|must|should)/, "that "],
  [/^[a-z_]+(\.\w+)*: /, ""],
];
