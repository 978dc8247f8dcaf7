/** Getting a link or a file out of the page, in whatever way this browser can. */

import { SERVER } from "../address.js";
import { Client } from "../sdk.js";
import { visitor } from "../session.js";
import { button } from "../ui/buttons.js";
import { h, keepFresh } from "../ui/dom.js";
import { toast } from "../ui/notices.js";
import { spaced, t } from "../words.js";

const LOOPBACK = /^(localhost|.*\.localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/;
const RECHECK_MS = 4000;

/**
 * @typedef {object} Shared
 * @property {string} origin The address that works on a friend's device.
 * @property {boolean} isPrivate No other device can reach the server.
 * @property {boolean} isNearby It is known to work only on the server's own network.
 */

/**
 * The server's addresses as last fetched, kept so that an invite still shows when a fetch fails.
 * @type {import("../../js/src/protocol.js").ServerInfo | undefined}
 */
let server;

/** @param {Client} [asker] @returns {Promise<Shared>} */
export async function sharedOrigin(asker = visitor) {
  server = await asker.getServer().catch(() => server);
  const isAtTheServer = LOOPBACK.test(location.hostname);
  const origin = server?.public_url ?? (isAtTheServer ? server?.network_url : SERVER);
  const isNearby = isAtTheServer && Boolean(origin) && !server?.public_url;
  return { origin: origin ?? SERVER, isPrivate: !origin, isNearby };
}

/**
 * Reports the shared address, and again every few seconds: a tunnel's changes when it restarts.
 * @param {{connected: boolean}} connection Nothing is asked while it is down.
 * @param {AbortSignal} signal
 * @param {(shared: Shared) => void} report
 */
export async function watchSharedOrigin(connection, signal, report) {
  const first = await sharedOrigin();
  report(first);
  // A page that was loaded from the shared address can't outlive it, so guests need not poll.
  if (signal.aborted || (!first.isPrivate && first.origin === SERVER)) return;
  // Unlike the page's own clients, this one shows no notice when it has to try again.
  const silent = new Client(SERVER);
  const recheck = async () => connection.connected && report(await sharedOrigin(silent));
  keepFresh(recheck, signal, RECHECK_MS);
}

/**
 * @param {string} origin
 * @param {string} code
 * @param {"r" | "e"} [kind] Whether it leads to a room or to an event.
 */
export function qrCode(origin, code, kind = "r") {
  const src = `/${kind}/${code}/qr.svg?origin=${encodeURIComponent(origin)}`;
  return h("img", { class: "qr", src, alt: t("invite.qr") });
}

/** How to widen an address that not everybody can reach. @param {Shared} shared */
export function reachWarning({ isPrivate, isNearby }) {
  if (!isPrivate && !isNearby) return null;
  const limit = isPrivate
    ? [t("invite.onlyHere"), h("code", {}, "--host 0.0.0.0")]
    : [spaced(t("invite.onlyNearby"))];
  return h("p", { class: "warning" }, ...limit, t("invite.elsewhere"), h("code", {}, "--share"));
}

/** @param {HTMLInputElement | HTMLTextAreaElement} box */
export async function copyFrom(box) {
  box.select();
  try {
    await navigator.clipboard.writeText(box.value);
    toast(t("invite.copied"));
  } catch {
    // Plain HTTP has no clipboard API.
    toast(document.execCommand?.("copy") ? t("invite.copied") : t("invite.copyByHand"));
  }
}

/**
 * @param {string} label
 * @param {string} url
 */
export function linkBox(label, url) {
  const box = h("input", {
    readonly: true,
    value: url,
    "aria-label": label,
    onfocus: () => box.select(),
  });
  /** @param {Error} error */
  const otherwise = (error) => (error.name === "AbortError" ? undefined : copyFrom(box));
  const share = () => navigator.share({ title: t("app.name"), url }).catch(otherwise);
  return h(
    "div",
    { class: "link-box" },
    box,
    button(t("invite.copy"), () => copyFrom(box), { icon: "copy" }),
    typeof navigator.share === "function" && button(t("invite.share"), share, { icon: "share" }),
  );
}

/** Long enough for a browser that first asks where to put it. */
const KEPT_MS = 60_000;

/** @param {string} name @param {string} type @param {string | Blob} content */
export function saveFile(name, type, content) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}
