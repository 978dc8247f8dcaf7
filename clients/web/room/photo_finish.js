/** Whether ping could have decided a race. */

/**
 * @typedef {{status: string, elapsed_ms: number, moves: number, ping_ms?: number | null}} Finish
 * @param {Finish} ahead
 * @param {Finish} behind
 * @param {number} waitsAMove The share of moves after which a player waits a round trip for a card.
 */
export function isPhotoFinish(ahead, behind, waitsAMove) {
  if (ahead.status !== "won" || behind.status !== "won") return false;
  if (ahead.ping_ms == null || behind.ping_ms == null) return false;
  const worth = Math.abs(behind.ping_ms - ahead.ping_ms) * behind.moves * waitsAMove;
  return behind.elapsed_ms - ahead.elapsed_ms <= worth;
}
