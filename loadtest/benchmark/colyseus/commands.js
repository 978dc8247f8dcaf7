// Strict reading of the two commands: a wrong type or an unknown field is refused by name.

/**
 * @typedef {{type: "ready", id: number, ready?: boolean}} ReadyCommand
 * @typedef {import("./run.js").Move} Move
 * @typedef {{type: "move", id: number, race: string, n: number, move: Move}} MoveCommand
 * @typedef {Record<string, (value: any) => boolean>} Shape
 */

/** @param {unknown} value */
const isText = (value) => typeof value === "string";

/** @type {Map<unknown, Shape>} */
const MOVES = new Map()
  .set("play", { kind: isText, slot: Number.isSafeInteger })
  .set("draw", { kind: isText });

/** @type {Shape} */
const READY = {
  type: isText,
  id: Number.isSafeInteger,
  key: (key) => key === undefined || isText(key),
  ready: (ready) => ready === undefined || typeof ready === "boolean",
};

/** @type {Shape} */
const MOVE = {
  type: isText,
  id: Number.isSafeInteger,
  race: isText,
  n: Number.isSafeInteger,
  move: (move) => wrongField(move, "kind", MOVES) === null,
};

const COMMANDS = new Map().set("ready", READY).set("move", MOVE);

/**
 * What is wrong with a command, or null if it is a `ReadyCommand` or a `MoveCommand`.
 * @param {unknown} command
 */
export function faultIn(command) {
  const field = wrongField(command, "type", COMMANDS);
  return field === null ? null : `${field} is unknown, missing or of the wrong type`;
}

/**
 * @param {any} value
 * @param {string} tag The field that chooses among the shapes.
 * @param {Map<unknown, Shape>} shapes
 * @returns {string | null}
 */
function wrongField(value, tag, shapes) {
  const shape = shapes.get(value?.[tag]);
  if (!shape) return tag;
  for (const field in value) if (!Object.hasOwn(shape, field)) return field;
  for (const field in shape) if (!shape[field](value[field])) return field;
  return null;
}
