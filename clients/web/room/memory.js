/** What a person typed, opened or scrolled in a room, kept while its views come and go. */

/**
 * @typedef {object} Memory
 * @property {string} [chat] A line not yet sent.
 * @property {{line: number, offset: number}} [reading] Where the chat is, unless at its end.
 * @property {string} [seed]
 * @property {string} [deck]
 * @property {string} [seedInUse] A room does not tell its seed, even to the host.
 * @property {boolean} [showsSettings]
 * @property {boolean} [showsDeal]
 * @property {boolean} [pausedAutoStart] Whether sitting out is what turned it off.
 * @property {{race: string, deal: import("../../js/src/protocol.js").Settings["deal"]}} [dealt]
 */

/** @type {Map<string, Memory>} */
const memories = new Map();

/** @param {string} code */
export function memoryOf(code) {
  const memory = memories.get(code) ?? {};
  memories.set(code, memory);
  return memory;
}
