/** Small values that outlive a reload, even in a browser that denies storage. */

import { storageKey } from "./address.js";

const KEY = storageKey("tripeaks");

/** All the values, once storage has refused them. @type {Record<string, string> | undefined} */
let unstored;

/** @returns {Record<string, string>} */
function everything() {
  if (unstored) return unstored;
  try {
    return { ...history.state, ...JSON.parse(localStorage.getItem(KEY) ?? "{}") };
  } catch {
    return { ...history.state };
  }
}

/** @param {string} name */
export function recall(name) {
  return everything()[name] || undefined;
}

/** @param {Record<string, string>} values An empty value forgets. */
export function remember(values) {
  const all = { ...everything(), ...values };
  try {
    // An empty value is dropped, unless it is needed to override an old one in `history.state`.
    const kept = Object.entries(all).filter(([name, value]) => value || history.state?.[name]);
    localStorage.setItem(KEY, JSON.stringify(Object.fromEntries(kept)));
    unstored = undefined;
  } catch {
    // The tab's history entry is not storage, so it is never denied.
    unstored = all;
    history.replaceState(all, "");
  }
}

// Back leads to an entry with older values, perhaps from before there was a player.
if (globalThis.history?.state) remember({});
globalThis.addEventListener?.("popstate", () => unstored && remember({}));
