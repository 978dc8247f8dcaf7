/** @import {Client} from "./client.js" */
import { Closed, Refused } from "./errors.js";

const POLL_MS = 1000;

/** @type {(error: unknown, ...codes: string[]) => boolean} */
const isRefusal = (error, ...codes) => error instanceof Refused && codes.includes(error.code);

/** Follows an event from heat to heat. @param {Client} client @param {string} event */
export async function* eventRaces(client, event) {
  const read = () => client.getEvent(event, { limit: 1 });
  const nextHeat = () =>
    client.createHeat(event).then(
      ({ code }) => code,
      (error) => (isRefusal(error, "event_closed") ? null : Promise.reject(error)),
    );
  // A program that has been restarted goes back to the board that it left.
  const first = (await read()).entry?.room ?? (await nextHeat());
  for (let code = first; code; code = await nextHeat()) yield* seatIfDealt(client, code);
  while (!(await read()).over) await new Promise((resolve) => setTimeout(resolve, POLL_MS));
}

/** @param {Client} client @param {string} code */
async function* seatIfDealt(client, code) {
  /** @type {import("./connection.js").Connection | undefined} */
  let seat;
  try {
    seat = await client.join(code);
    await seat.waitUntil(() => seat?.board || seat?.room.phase === "results");
    if (seat.board?.status === "playing") yield seat;
  } catch (error) {
    // A heat can go, as when its round is cancelled. Asking for the next one tells why.
    const isUnseated = error instanceof Closed && error.closeCode !== null;
    if (!isUnseated && !isRefusal(error, "room_not_found", "room_locked")) throw error;
  } finally {
    await seat?.close();
  }
}
