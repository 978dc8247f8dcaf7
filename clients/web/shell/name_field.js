import { myName, suggestedName } from "../session.js";
import { h } from "../ui/dom.js";
import { words } from "../words/common.js";

/** @param {import("../ui/dom.js").Props} [props] */
export function nameField(props = {}) {
  const input = h("input", {
    value: myName(),
    placeholder: suggestedName,
    autocomplete: "nickname",
    enterkeyhint: "go",
    spellcheck: "false",
    ...props,
  });
  return { input, element: h("label", { class: "labelled" }, words.yourName, input) };
}
