/** The SDK retries in silence. This client tells the player why nothing is happening. */

import { SERVER } from "./address.js";
import { Client, Refused, Unreachable } from "./sdk.js";
import { recall } from "./storage.js";
import { explain, toast } from "./ui/notices.js";
import { sentences, t } from "./words.js";

/** @import {Retrying} from "../js/src/timing.js" */
/** @import {Connection} from "./sdk.js" */

/** How long a notice stays after the next try begins, so that it does not flicker. */
const SHOWN_MS = 2000;
/** A server's restart fails sockets briefly. If they fail for this long, the network blocks them. */
const BLOCKED_AFTER_MS = 5000;
/** So that a dead line is noticed while the player thinks. */
const HEARTBEAT_MS = 4000;

/** @param {Retrying} retry */
function tell({ what, refused, pauseMs }) {
  // A room has its own notice for this.
  if (what === "join" && !refused) return;
  toast(
    sentences(refused ? explain(refused) : t("network.unreachable"), t("network.keepsTrying")),
    pauseMs + SHOWN_MS,
  );
}

const answersRequests = () =>
  fetch(`${SERVER}/v1/server`, { cache: "no-store" }).then(
    ({ ok }) => ok,
    () => false,
  );

/** Fires `closed` when a private server wants its access code. */
export const gate = new EventTarget();
const PRIVATE_SERVER_CLOSE_CODE = 4508;

/**
 * As `fetch`, but one that is refused for want of the access code never settles. So no page shows
 * an error: the code is asked for, and then the page is loaded afresh.
 * @type {typeof fetch}
 */
export async function fetchPastGate(url, request) {
  const response = await fetch(url, request);
  if (response.status !== 403) return response;
  const problem = await response
    .clone()
    .json()
    .catch(() => null);
  if (problem?.code !== "private_server") return response;
  gate.dispatchEvent(new Event("closed"));
  return new Promise(() => {});
}

/** @param {CloseEvent} event */
function noticeGate({ code }) {
  if (code === PRIVATE_SERVER_CLOSE_CODE) gate.dispatchEvent(new Event("closed"));
}

class GatedSocket extends WebSocket {
  /** @param {string} url */
  constructor(url) {
    super(url);
    this.addEventListener("close", noticeGate);
  }
}

export class WebClient extends Client {
  /** @param {string | null} [token] */
  constructor(token) {
    super(SERVER, {
      token,
      accessCode: recall("access"),
      fetch: fetchPastGate,
      WebSocket: GatedSocket,
      timing: { heartbeatMs: HEARTBEAT_MS },
    });
    this.on("retrying", tell);
  }

  /** @param {string} room */
  join(room) {
    return this.#unlessBlocked(super.join(room));
  }

  /** @param {string} room @param {{withToken?: boolean}} [options] */
  spectate(room, options) {
    return this.#unlessBlocked(super.spectate(room, options));
  }

  /**
   * Gives up early, and names the cause, when requests get through and sockets don't.
   * @param {Promise<Connection>} joining
   * @returns {Promise<Connection>}
   */
  #unlessBlocked(joining) {
    const blocked = Object.assign(
      new Refused("sockets_blocked", "this network blocks WebSockets"),
      { reason: "sockets_blocked" },
    );
    let [since, isSettled] = [performance.now(), false];
    return new Promise((resolve, reject) => {
      const stop = this.on("retrying", async ({ what, code, pauseMs }) => {
        if (what !== "join" || code !== "unreachable") return;
        if (!(await answersRequests())) {
          since = performance.now();
          toast(sentences(t("network.unreachable"), t("network.keepsTrying")), pauseMs + SHOWN_MS);
        } else if (performance.now() - since > BLOCKED_AFTER_MS) {
          isSettled = true;
          stop();
          reject(blocked);
        }
      });
      joining
        .then(
          (connection) => (isSettled ? connection.close() : resolve(connection)),
          async (error) =>
            reject(error instanceof Unreachable && (await answersRequests()) ? blocked : error),
        )
        .finally(stop);
    });
  }
}
