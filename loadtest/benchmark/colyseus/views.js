// Rooms, races and players, with the fields and the order that our own server gives them.

import { createHash, randomBytes } from "node:crypto";

export const SEATS = 4;

const SETTINGS = {
  game: "tri_peaks",
  options: { extra_row: false, alternate_colors: false },
  scoring: "time",
  deal: { kind: "winnable", difficulty: "easy" },
  undo: false,
  undo_penalty_s: 5,
  series: { kind: "none" },
  auto_start: true,
  chat: true,
  max_players: SEATS,
  countdown_s: 0,
  time_limit_s: 300,
  finish_window_s: 60,
};

/** @typedef {ReturnType<typeof newPlayer>} Player */
/** @typedef {ReturnType<typeof newRace>} Race */

const newId = () => randomBytes(10).toString("hex");

export function newRoom() {
  return {
    code: randomBytes(3).toString("hex").toUpperCase(),
    version: 0,
    host: /** @type {string | null} */ (null),
    locked: false,
    settings: SETTINGS,
    phase: "lobby",
    players: /** @type {Player[]} */ ([]),
    race: /** @type {Race | null} */ (null),
    series: null,
    challenge: null,
  };
}

/** @param {string} name */
export function newPlayer(name) {
  return {
    id: newId(),
    name,
    bot: false,
    ping_ms: null,
    head_start_s: 0,
    ghost: false,
    ready: false,
    connected: true,
    sitting_out: false,
    strength: null,
  };
}

/**
 * @param {Player[]} players
 * @param {string[]} deck
 */
export function newRace(players, deck) {
  const now = Date.now();
  return {
    id: newId(),
    starts_at: now,
    ends_at: now + SETTINGS.time_limit_s * 1000,
    commitment: createHash("sha256").update(newId()).update(deck.join(" ")).digest("hex"),
    settings: SETTINGS,
    racers: players.map(({ ready, connected, sitting_out, strength, ...racer }) => racer),
    hinted: false,
    results: /** @type {object[] | null} */ (null),
  };
}
