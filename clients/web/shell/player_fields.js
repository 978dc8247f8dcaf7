/** The two ways for a visitor to say who they are: the name box, and the link to sign in. */

import { pathOf } from "../address.js";
import { identity, myId, myName, suggestedName } from "../session.js";
import { h } from "../ui/dom.js";
import { spaced, t } from "../words.js";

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
  return { input, element: h("label", { class: "labelled" }, t("app.yourName"), input) };
}

/** The address of the page that takes a code, which then leads back to the page now showing. */
export const signInAddress = () =>
  `/move?${new URLSearchParams({ next: pathOf() + location.search })}`;

/** Nothing, if this browser has a player. */
export const signInLink = () =>
  !myId() &&
  h(
    "p",
    { class: "returning quiet centred" },
    spaced(t("app.playedBefore")),
    h("a", { href: signInAddress() }, t("app.enterCode")),
  );
