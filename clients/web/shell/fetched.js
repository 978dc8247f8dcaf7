/** A part of a page that needs its own request, and whose failure spoils nothing else. */

import { client } from "../session.js";
import { button } from "../ui/buttons.js";
import { fill, h, write } from "../ui/dom.js";
import { quiet, row } from "../ui/layout.js";
import { sentences, t } from "../words.js";

/**
 * @param {() => Promise<import("../ui/dom.js").Child[]>} build
 * @param {{waiting: string, failed: string}} text
 */
export function fetched(build, { waiting, failed }) {
  const status = quiet(waiting);
  const element = h("div", { class: "stack fetched" }, status);
  // The client tries for a minute before it fails, which is too long to say nothing.
  const stopListening = client.on("retrying", ({ code }) => {
    if (code === "unreachable") write(status, sentences(failed, t("network.keepsTrying")));
  });
  const attempt = async () => fill(element, ...(await build().finally(stopListening)));
  attempt().catch(() => {
    const retry = button(t("app.tryAgain"), attempt, { class: "small" });
    fill(element, row(quiet(failed), retry));
  });
  return element;
}
