/** The SDK retries in silence. This client tells the player why nothing is happening. */

import { SERVER } from "./address.js";
import { Client, Refused, Unreachable } from "./sdk.js";
import { explain, toast } from "./ui/notices.js";
import { networkWords as text } from "./words/errors.js";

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
  toast(`${refused ? explain(refused) : text.unreachable} ${text.keepsTrying}`, pauseMs + SHOWN_MS);
}

const answersRequests = () =>
  fetch(`${SERVER}/v1/server`, { cache: "no-store" }).then(
    ({ ok }) => ok,
    () => false,
  );

export class WebClient extends Client {
  /** @param {string | null} [token] */
  constructor(token) {
    super(SERVER, { token, timing: { heartbeatMs: HEARTBEAT_MS } });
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
    const blocked = new Refused("sockets_blocked", "this network blocks WebSockets");
    let [since, isSettled] = [performance.now(), false];
    return new Promise((resolve, reject) => {
      const stop = this.on("retrying", async ({ what, code, pauseMs }) => {
        if (what !== "join" || code !== "unreachable") return;
        if (!(await answersRequests())) {
          since = performance.now();
          toast(`${text.unreachable} ${text.keepsTrying}`, pauseMs + SHOWN_MS);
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
