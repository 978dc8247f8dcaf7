/** This browser's player, and its client for the server that served the page. */

import { Refused } from "./sdk.js";
import { recall, remember } from "./storage.js";
import { WebClient } from "./web_client.js";
import { words } from "./words/common.js";

/** @import {Connection} from "./sdk.js" */
/** @import {Player} from "../js/src/protocol.js" */

export const client = new WebClient(recall("token"));
/** Asks as nobody, so that looking at a room never counts as being in it. */
export const visitor = new WebClient();

/** @param {readonly string[]} list */
const pick = (list) => list[Math.floor(Math.random() * list.length)];
export const suggestedName = words.guestNames.map(pick).join(" ");

export const myId = () => recall("id");
export const myName = () => recall("name");

/** @param {Player | null} player */
export function rememberPlayer(player) {
  if (!player) client.token = null;
  remember({ token: client.token ?? "", id: player?.id ?? "", name: player?.name ?? "" });
}

/** @param {unknown} error */
const isSignedOut = (error) => error instanceof Refused && error.code === "unauthorized";

/** Forgets a token that has stopped working, unless another tab has stored a new one. */
export function forgetToken() {
  if (recall("token") === client.token) rememberPlayer(null);
}

/**
 * Reads something as this browser's player if it has one, and otherwise as nobody.
 * @template T
 * @param {() => Promise<T>} action
 */
export async function asViewer(action) {
  client.token = recall("token") ?? null;
  try {
    return await action();
  } catch (error) {
    if (!isSignedOut(error)) throw error;
    forgetToken();
    return await action();
  }
}

/**
 * Does something as this browser's player, signing up or renaming first if need be.
 * @template T
 * @param {() => Promise<T>} action
 * @param {string} [typedName]
 */
export async function asPlayer(action, typedName = "") {
  const name = typedName.trim() || myName() || suggestedName;
  // Another tab may have signed up since this one loaded.
  client.token = recall("token") ?? null;
  try {
    if (!client.token) rememberPlayer(await client.signUp(name));
    else if (name !== myName()) rememberPlayer(await client.rename(name));
    return await action();
  } catch (error) {
    if (!isSignedOut(error)) throw error;
    rememberPlayer(null);
    rememberPlayer(await client.signUp(name));
    return await action();
  }
}

/**
 * Starts this player's attempt at a challenge, unless it is under way. Gives its room's address.
 * @param {string} challenge
 */
export async function beginAttempt(challenge) {
  const { code, race } = await client.createAttempt(challenge);
  if (!race) {
    // In a room that was asked for earlier, the player may count as away by now.
    await client.send(code, { type: "join" });
    await client.send(code, { type: "start" });
  }
  return `/r/${code}`;
}

/**
 * Keeps a connection awake for as long as the visit lasts, and closes it then.
 * @param {Connection} connection
 * @param {AbortSignal} signal
 */
export function keepDuring(connection, signal) {
  const wake = () => document.hidden || connection.wake();
  document.addEventListener("visibilitychange", wake, { signal });
  addEventListener("online", wake, { signal });
  addEventListener("pageshow", wake, { signal });
  if (signal.aborted) connection.close();
  signal.addEventListener("abort", () => connection.close());
}
