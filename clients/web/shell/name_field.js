/** The box for a player's name. What is typed in one shows in the next, until a name is saved. */

import { identity, myName, suggestedName } from "../session.js";
import { h } from "../ui/dom.js";
import { words } from "../words/common.js";

/** @type {string | undefined} */
let draft;

// A box that kept the old name would put it back with the next press.
identity.addEventListener("name", () => {
  const name = myName();
  if (!name) return;
  draft = undefined;
  for (const input of document.querySelectorAll("input")) {
    if (input.dataset.key === "name") input.value = name;
  }
});

/** @param {import("../ui/dom.js").Props} [props] */
export function nameField(props = {}) {
  const input = h("input", {
    value: draft ?? myName(),
    placeholder: myName() ?? suggestedName,
    autocomplete: "nickname",
    enterkeyhint: "go",
    spellcheck: "false",
    "data-key": "name",
    oninput: () => {
      draft = input.value;
    },
    ...props,
  });
  return { input, element: h("label", { class: "labelled" }, words.yourName, input) };
}
