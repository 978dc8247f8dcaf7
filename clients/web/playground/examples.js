/** The specs' examples, with live values in place of made-up ones, so that they work as they are. */

/** @import {Caller} from "./caller.js" */
/** @import {Json, Route} from "./specs.js" */

/** The board of the room's current race. @param {Caller} caller */
export function currentBoard({ room, board }) {
  return board && (!room?.race || board.race === room.race.id) ? board : undefined;
}

/** @param {Json} example @param {Caller} caller @returns {Json} */
export function liveExample(example, caller) {
  const { room, credentials, nextId } = caller;
  const board = currentBoard(caller);
  /** @type {Json} */
  const live = {
    id: nextId,
    token: credentials?.token,
    room: room?.code,
    race: room?.race?.id ?? board?.race,
    n: board && board.n + 1,
    move: board?.legal[0],
    player: room?.players.find((/** @type {Json} */ seat) => seat.id !== credentials?.player.id)
      ?.id,
  };
  // With the example's `key`, every later send would only get the first one's outcome.
  const fields = Object.entries(example).filter(([name]) => name !== "key");
  return Object.fromEntries(fields.map(([name, value]) => [name, live[name] ?? value]));
}

/** A route's path. What is not known stays in braces. @param {Route} route @param {Caller} caller */
export function livePath({ path }, { room }) {
  /** @type {Json} */
  const live = {
    code: room?.code,
    game: room?.settings.game,
    id: path.startsWith("/v1/races/") ? room?.race?.id : undefined,
  };
  return path.replace(/\{(\w+)\}/g, (braced, name) => live[name] ?? braced);
}
