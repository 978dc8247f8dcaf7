/** What a person typed, opened or scrolled in a room, kept across its views and a reload. */

import { storageKey } from "../address.js";

/**
 * @typedef {{text: string, key: string, by: string | null, at: number}} UnsentLine
 * @typedef {object} Memory
 * @property {string} [chat] A line that is being typed.
 * @property {UnsentLine[]} [unsent] Lines that were sent, and not yet confirmed.
 * @property {number} [readUntil] The number of the last line of chat that has been in sight.
 * @property {boolean} [isChatting] Whether the chat's box had the focus when its view went.
 * @property {{line: number, offset: number}} [reading] Where the chat is scrolled to, unless to its end.
 * @property {string} [seed]
 * @property {string} [deck]
 * @property {"seed" | "deck"} [unusedBox] Where the host has typed something that is not yet in use.
 * @property {string} [seedInUse] The seed that the host typed. The server never sends it back.
 * @property {number} [firstChoice] The first seed or deck seen here, before any race.
 * @property {boolean} [showsSettings]
 * @property {boolean} [showsDeal]
 * @property {boolean} [pausedAutoStart] Whether `auto_start` is off only because the host sits out.
 * @property {{race: string, deal: import("../../js/src/protocol.js").Settings["deal"]}} [dealt]
 */

const KEY = storageKey("tripeaks rooms");

/** @returns {[code: string, memory: Memory][]} */
function restore() {
  try {
    return JSON.parse(sessionStorage.getItem(KEY) ?? "[]");
  } catch {
    return [];
  }
}

const memories = new Map(restore());

function save() {
  try {
    sessionStorage.setItem(KEY, JSON.stringify([...memories]));
  } catch {
    // Where storage is denied, a reload starts blank.
  }
}
addEventListener("pagehide", save);
// A phone may discard a hidden tab with no `pagehide`.
document.addEventListener("visibilitychange", save);

/** @param {string} code */
export function memoryOf(code) {
  const memory = memories.get(code) ?? {};
  memories.set(code, memory);
  return memory;
}
