/** A part of a page that needs its own request, and whose failure spoils nothing else. */

import { button } from "../ui/buttons.js";
import { fill, h } from "../ui/dom.js";
import { words } from "../words/common.js";

/**
 * @param {() => Promise<import("../ui/dom.js").Child[]>} build
 * @param {{waiting: string, failed: string}} text
 */
export function fetched(build, { waiting, failed }) {
  const element = h("div", { class: "stack fetched" }, h("p", { class: "quiet" }, waiting));
  const attempt = async () => fill(element, ...(await build()));
  attempt().catch(() => {
    const retry = button(words.tryAgain, attempt, { class: "small" });
    fill(element, h("div", { class: "row" }, h("p", { class: "quiet" }, failed), retry));
  });
  return element;
}
