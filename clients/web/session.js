/** This browser's player, and its client for the server that served the page. */

import { Refused } from "./sdk.js";
import { recall, remember } from "./storage.js";
import { toast } from "./ui/notices.js";
import { WebClient } from "./web_client.js";
import { t } from "./words.js";

/** @import {Connection} from "./sdk.js" */
/** @import {Player} from "../js/src/protocol.js" */

export const client = new WebClient(recall("token"));
/** Asks as nobody, so that looking at a room never counts as being in it. */
export const visitor = new WebClient();
/** On a private server, a player's token lets the visitor in, in place of the access code. */
const vouchForVisitor = () => {
  visitor.accessCode = recall("token") ?? recall("access") ?? null;
};
vouchForVisitor();

const guestNames = t("app.guestNames").split(/[,،、，]/);
export const suggestedName = guestNames[Math.floor(Math.random() * guestNames.length)].trim();

export const myId = () => recall("id");
export const myName = () => recall("name");

/**
 * Whether a player was signed out here, until somebody chooses what to do about it. Their name is
 * not kept, since they may have deleted their data from another device.
 */
export const isSignedOut = () => Boolean(recall("signedOut"));

/** Fires `name` when this player is renamed, and `player` when the browser has another player. */
export const identity = new EventTarget();

const stored = () => ({ token: recall("token"), name: myName(), signedOut: isSignedOut() });
let shown = stored();

/**
 * Brings this tab into line with storage, which all tabs share. Says whether it was behind.
 * @param {boolean} [isExpected] The caller goes on to a page for the new player.
 */
function catchUp(isExpected = false) {
  const before = shown;
  shown = stored();
  client.token = shown.token ?? null;
  vouchForVisitor();
  const isRenamed = shown.name !== before.name;
  const isReplaced = shown.token !== before.token || shown.signedOut !== before.signedOut;
  if (isRenamed) identity.dispatchEvent(new Event("name"));
  if (isReplaced && !isExpected) identity.dispatchEvent(new Event("player"));
  return isRenamed || isReplaced;
}
// A frozen tab may miss `storage`.
for (const type of ["storage", "pageshow", "visibilitychange"]) {
  addEventListener(type, () => catchUp());
}

const NOBODY = { token: "", id: "", name: "", signedOut: "", deleting: "" };

/** @param {Player} player @param {string} token */
export function become({ id, name }, token) {
  remember({ ...NOBODY, token, id, name });
  catchUp(true);
}

/** Lets the next game make a new player, on a device that was signed out. */
export function startAfresh() {
  remember({ signedOut: "" });
  catchUp();
}

/** @param {unknown} error */
export const isUnauthorized = (error) => error instanceof Refused && error.code === "unauthorized";

/** Forgets a token that has stopped working, unless another tab has stored a new one. */
export function forgetToken(token = client.token) {
  if (token && token === recall("token")) {
    const isDeleted = recall("deleting");
    remember({ ...NOBODY, signedOut: isDeleted ? "" : "yes" });
    if (isDeleted) toast(t("player.deleted"));
  }
  catchUp();
}

/** @param {Player} player */
function noteName({ id, name }) {
  if (id === myId()) remember({ name, deleting: "" });
  catchUp();
}

/**
 * Does something as the player whom the page shows. It refuses if another tab has switched player.
 * @template T
 * @param {() => Promise<T>} action
 */
export async function asShown(action) {
  if (catchUp())
    throw Refused.of(
      { code: "conflict", reason: "player_changed", params: {} },
      "the player has changed",
    );
  const { token } = client;
  try {
    if (!isSignedOut()) return await action();
  } catch (error) {
    if (!isUnauthorized(error)) throw error;
    forgetToken(token);
  }
  throw Refused.of({ code: "unauthorized", reason: "signed_out", params: {} }, "signed out");
}

/**
 * Reads something as this browser's player if it has one, and otherwise as nobody.
 * @template T
 * @param {() => Promise<T>} action
 */
export async function asViewer(action) {
  catchUp();
  const { token } = client;
  try {
    return await action();
  } catch (error) {
    if (!isUnauthorized(error)) throw error;
    forgetToken(token);
    return await action();
  }
}

/** Learns of what another device has done: a new name, or signing this one out. */
export function checkPlayer() {
  return asViewer(async () => {
    const name = myName();
    const player = client.token && (await client.getMe());
    // A name saved in the meantime is newer than this answer.
    if (player && name === myName()) noteName(player);
  });
}

/** @param {string} name */
export const rename = (name) => asShown(async () => noteName(await client.rename(name)));

/** @param {string} name */
async function signUp(name) {
  const player = await client.signUp(name);
  // Another tab may have been quicker, and its player may be racing by now.
  if (recall("token")) catchUp(true);
  else become(player, client.token ?? "");
}

/**
 * Does something as this browser's player, signing up or renaming first if need be.
 * @template T
 * @param {() => Promise<T>} action
 * @param {string} [typedName]
 */
export function asPlayer(action, typedName = "") {
  return asShown(async () => {
    const name = typedName.trim() || myName() || suggestedName;
    if (!client.token) await signUp(name);
    else if (name !== myName()) await rename(name);
    return await action();
  });
}

/**
 * Starts this player's attempt at a challenge, unless it is under way. Gives its room's address.
 * @param {string} challenge
 */
export async function beginAttempt(challenge) {
  const { code, race } = await client.createAttempt(challenge);
  try {
    if (!race) {
      // In a room that was asked for earlier, the player may count as away by now.
      await client.send(code, { type: "join" });
      await client.send(code, { type: "start" });
    }
  } catch (error) {
    // Another device may have started it first.
    if (!(error instanceof Refused && (await visitor.getRoom(code)).race)) throw error;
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
