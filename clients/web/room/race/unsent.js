/** Moves that the server has not confirmed: they survive a reload, and any loss is reported. */

import { recall, remember } from "../../storage.js";
import { toast } from "../../ui/notices.js";
import { t } from "../../words.js";

/** @import {Connection} from "../../sdk.js" */

/** @typedef {{race: string, moves: Connection["pending"]}} Unsent */

const LONG_ENOUGH_TO_READ_MS = 8000;

/**
 * @param {Connection} connection
 * @param {AbortSignal} signal
 */
export function keepUnsentMoves(connection, signal) {
  if (!connection.you) return;
  const key = `unsent ${connection.room.code}`;
  /** @type {Unsent | null} */
  let unsent = JSON.parse(recall(key) ?? "null");
  let isStored = Boolean(unsent);

  function check() {
    // A connection that has ended has dropped its moves, which the next one should send.
    if (signal.aborted || !(connection.connected || connection.pending.length)) return;
    const { board, pending } = connection;
    const isSameRace = board && board.race === unsent?.race;
    const reached = isSameRace ? (pending.at(-1) ?? board).n : 0;
    const lost = unsent?.moves.filter(({ n }) => n > reached).length;
    const isOver = !isSameRace || board.status !== "playing";
    if (lost) {
      const told = t(isOver ? "network.lostMoves.raceEnded" : "network.lostMoves.boardChanged", {
        count: lost,
      });
      toast(told, LONG_ENOUGH_TO_READ_MS);
    }
    unsent = board && pending.length ? { race: board.race, moves: pending } : null;
    if (isStored || !connection.connected || connection.stalled) store();
  }

  /** It is not called at every move, since each write wakes all of this browser's tabs. */
  function store() {
    if (unsent || isStored) remember({ [key]: unsent ? JSON.stringify(unsent) : "" });
    isStored = Boolean(unsent);
  }

  if (unsent && unsent.race === connection.board?.race) {
    // They keep their numbers, so one that did arrive counts once, and none meets another board.
    for (const { n, move } of unsent.moves) {
      connection.send({ type: "move", race: unsent.race, n, move }).catch(() => {});
    }
  }
  connection.on("change", check);
  addEventListener("pagehide", store, { signal });
  document.addEventListener("visibilitychange", store, { signal });
  signal.addEventListener("abort", store);
  check();
}
