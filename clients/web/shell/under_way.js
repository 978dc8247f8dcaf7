/** Where this player may have something under way. Home asks the server what has become of each. */

import { myId } from "../session.js";
import { recall, remember } from "../storage.js";

/** @typedef {{kind: "room" | "challenge", id: string, player?: string}} Lead */

/** Each costs Home a request. */
const MOST_OF_A_KIND = 8;
let lastNoted = "";

/** This player's, latest first. @returns {Lead[]} */
export function leads() {
  const me = myId();
  /** @type {Lead[]} */
  const all = JSON.parse(recall("underWay") ?? "[]");
  return all.filter(({ player }) => player === me);
}

/** @param {Lead["kind"]} kind @param {string} id */
function note(kind, id) {
  const known = leads();
  if (known.some((lead) => lead.id === id)) return;
  const oldest = known.filter((lead) => lead.kind === kind)[MOST_OF_A_KIND - 1];
  const kept = known.filter((lead) => lead !== oldest);
  remember({ underWay: JSON.stringify([{ kind, id, player: myId() }, ...kept]) });
}

/** @param {string} id */
export const noteChallenge = (id) => note("challenge", id);

/** For a room that this player has a seat in. @param {import("../../js/src/protocol.js").Room} room */
export function noteRoom({ code, version, challenge }) {
  if (lastNoted === code + version) return;
  lastNoted = code + version;
  if (challenge) noteChallenge(challenge);
  else note("room", code);
}

/** @param {Lead} over */
export function dropLead(over) {
  lastNoted = "";
  remember({ underWay: JSON.stringify(leads().filter(({ id }) => id !== over.id)) });
}
