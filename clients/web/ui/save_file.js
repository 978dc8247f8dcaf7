import { h } from "./dom.js";

/** Long enough for a browser that first asks where to put it. */
const KEPT_MS = 60_000;

/** @param {string} name @param {string} type @param {string} content */
export function saveFile(name, type, content) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}
