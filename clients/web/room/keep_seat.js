/** Staying in a room while looking at its replay, so that the next race does not go without you. */

import { pathOf } from "../address.js";
import { navigate } from "../router.js";
import { asViewer, client, keepDuring, myId, visitor } from "../session.js";
import { newsTicker } from "./news.js";

/**
 * Stays connected, if this player has a seat in the room. It goes back to the room when a race
 * begins, and reloads the page when the host turns generated names on or off.
 * @param {string} code
 * @param {AbortSignal} signal
 * @param {(room: import("../../js/src/protocol.js").Room) => void} onChange
 */
export async function keepSeat(code, signal, onChange) {
  const { players, settings } = await visitor.getRoom(code);
  if (signal.aborted || !players.some(({ id }) => id === myId())) return;
  const connection = await asViewer(() => client.join(code));
  keepDuring(connection, signal);
  if (!signal.aborted) document.body.append(newsTicker(connection, signal));
  const check = () => {
    const { room, you } = connection;
    if (signal.aborted) return;
    const isCalled = room.phase !== "results" && room.race?.racers.some(({ id }) => id === you);
    if (isCalled) navigate(`/r/${room.code}`);
    else if (room.settings.generated_names !== settings.generated_names)
      navigate(pathOf() + location.search);
    else onChange(room);
  };
  connection.on("change", check);
  check();
}
