/** The SDK waits out a limit in silence. With these options, the player is told why nothing happens. */

import { explain, toast } from "./ui/notices.js";
import { words } from "./words/common.js";

/** Outlasts the SDK's longest pause between tries. */
const SHOWN_MS = 5000;

/** @param {string} code @param {string} message */
function tell(code, message, waitMs = 0) {
  if (code !== "rate_limited") return;
  toast(`${explain({ code, message })} ${words.keepsTrying}`, waitMs + SHOWN_MS);
}

/** @type {import("../js/src/client.js").ClientOptions} */
export const clientOptions = {
  async fetch(url, request) {
    const response = await fetch(url, request);
    if (response.status === 429) {
      // A proxy's 429 need not be JSON.
      const copy = response.clone();
      const problem = await copy.json().catch(() => null);
      tell(problem?.code, problem?.detail, Number(response.headers.get("Retry-After")) * 1000 || 0);
    }
    return response;
  },
  WebSocket: class extends WebSocket {
    /** @param {string} url */
    constructor(url) {
      super(url);
      this.addEventListener("message", ({ data }) => {
        if (!data.includes('"rate_limited"')) return;
        const { code, message } = JSON.parse(data);
        tell(code, message);
      });
    }
  },
};
