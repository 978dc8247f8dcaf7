/** What a finished race was dealt from, to copy: its seed and a link to it, or else its deck. */

import { seedLink } from "../../games/seed_link.js";
import { copyFrom } from "../../shell/sharing.js";
import { button } from "../../ui/buttons.js";
import { h } from "../../ui/dom.js";
import { messagesIn, t } from "../../words.js";

/** @param {{label: string, copy: string}} names @param {string} value */
function copyField({ label, copy }, value) {
  const box = h("input", { readonly: true, value, dir: "auto", onfocus: () => box.select() });
  return h(
    "div",
    { class: "link-box" },
    h("label", { class: "labelled" }, label, box),
    button(t("invite.copy"), () => copyFrom(box), { icon: "copy", "aria-label": copy }),
  );
}

/**
 * @param {import("../../../js/src/protocol.js").Replay} replay
 * @param {string} origin
 */
export function dealPanel({ seed, deck, settings }, origin) {
  const fields =
    seed === null
      ? [copyField(messagesIn("deal.deck"), deck.join(" ")), h("small", {}, t("deal.noSeed"))]
      : [
          copyField(messagesIn("deal.seed"), seed),
          copyField(messagesIn("deal.link"), seedLink(origin, settings, seed)),
        ];
  return h("section", { class: "panel stack dealt-from" }, h("h2", {}, t("deal.title")), ...fields);
}
