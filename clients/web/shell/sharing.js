/** Getting a link to somebody else, in whatever way this browser can. */

import { visitor } from "../session.js";
import { button } from "../ui/buttons.js";
import { h } from "../ui/dom.js";
import { toast } from "../ui/notices.js";
import { words } from "../words/common.js";

const LOOPBACK = /^(localhost|.*\.localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/;

/** The address that works on a friend's device. `isPrivate` means that none does. */
export async function sharedOrigin() {
  const server = await visitor.getServer().catch(() => null);
  const own = LOOPBACK.test(location.hostname) ? server?.network_url : location.origin;
  const origin = server?.public_url ?? own;
  return { origin: origin ?? location.origin, isPrivate: !origin };
}

/**
 * @param {string} origin
 * @param {string} code
 */
export function qrCode(origin, code) {
  const src = `/r/${code}/qr.svg?origin=${encodeURIComponent(origin)}`;
  return h("img", { class: "qr", src, alt: words.invite.qr });
}

export function privateWarning() {
  const text = words.invite;
  return h("p", { class: "warning" }, text.onlyHere, h("code", {}, text.openUpFlag));
}

/** @param {HTMLInputElement | HTMLTextAreaElement} box */
export async function copyFrom(box) {
  box.select();
  try {
    await navigator.clipboard.writeText(box.value);
    toast(words.invite.copied);
  } catch {
    // Plain HTTP has no clipboard API.
    toast(document.execCommand?.("copy") ? words.invite.copied : words.invite.copyByHand);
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
  const share = () => navigator.share({ title: words.name, url }).catch(otherwise);
  return h(
    "div",
    { class: "link-box" },
    box,
    button(words.invite.copy, () => copyFrom(box), { icon: "copy" }),
    typeof navigator.share === "function" && button(words.invite.share, share, { icon: "share" }),
  );
}
