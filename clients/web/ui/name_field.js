import { myName, suggestedName } from "../session.js";
import { words } from "../words/common.js";
import { h } from "./dom.js";

/** @param {import("./dom.js").Props} [props] */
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
