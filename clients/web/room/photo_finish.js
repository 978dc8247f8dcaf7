/** Whether ping could have decided a race. */

/**
 * About two moves in three turn a card, and a player waits one round trip to see it. Over a game,
 * 150 ms against 10 ms comes to about 4 s.
 */
const WAITS_A_MOVE = 2 / 3;

/**
 * @typedef {{status: string, elapsed_ms: number, moves: number, ping_ms?: number | null}} Finish
 * @param {Finish} ahead
 * @param {Finish} behind
 */
export function isPhotoFinish(ahead, behind) {
  if (ahead.status !== "won" || behind.status !== "won") return false;
  if (ahead.ping_ms == null || behind.ping_ms == null) return false;
  const worth = Math.abs(behind.ping_ms - ahead.ping_ms) * behind.moves * WAITS_A_MOVE;
  return behind.elapsed_ms - ahead.elapsed_ms <= worth;
}
