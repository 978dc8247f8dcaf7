/** What the playground's panels share. */

import { SERVER } from "../address.js";
import { fill, h } from "../ui/dom.js";
import { asCurl } from "./curl.js";
import { Mistake } from "./mistakes.js";
import { words } from "./words.js";

/** @import {Props} from "../ui/dom.js" */
/** @import {Request} from "./curl.js" */

/** A line that says why the last action of a panel was not done. */
export function mistakeLine() {
  const element = h("p", { class: "mistake", role: "alert" });

  /** @param {() => unknown} action */
  async function attempt(action) {
    fill(element);
    try {
      await action();
    } catch (error) {
      if (!(error instanceof Mistake)) throw error;
      fill(element, error.message);
    }
  }

  /** It ignores clicks while its action is under way. @param {string} label @param {() => unknown} action @param {Props} [props] */
  function button(label, action, props = {}) {
    const onclick = async () => {
      if (made.hasAttribute("aria-busy")) return;
      made.setAttribute("aria-busy", "true");
      await attempt(action).finally(() => made.removeAttribute("aria-busy"));
    };
    const made = h("button", { type: "button", "data-key": label, onclick, ...props }, label);
    return made;
  }

  return { element, attempt, button };
}

/** Shows a request as a curl command, and copies it. */
export function curlBox() {
  const box = h("textarea", { readonly: true, rows: 5, "aria-label": words.curl.label });
  const outcome = h("small", { role: "status" });
  const element = h("div", { class: "curl", hidden: true }, box, outcome);

  /** @param {Request} request */
  async function copy(request) {
    box.value = asCurl(request, SERVER);
    element.hidden = false;
    try {
      await navigator.clipboard.writeText(box.value);
      fill(outcome, words.curl.copied);
    } catch {
      // Plain HTTP has no clipboard API, except on loopback.
      box.focus();
      box.select();
      fill(outcome, document.execCommand?.("copy") ? words.curl.copied : words.curl.copyByHand);
    }
  }

  return { element, copy };
}

/** The specs' descriptions mark code with backticks. @param {string} [text] */
export function prose(text = "") {
  return text.split("`").map((part, index) => (index % 2 ? h("code", {}, part) : part));
}
