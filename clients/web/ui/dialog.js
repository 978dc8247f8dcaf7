import { t } from "../words.js";
import { button, iconButton } from "./buttons.js";
import { bookmarkFocus, h } from "./dom.js";
import { row, stack } from "./layout.js";

/** Clears the latest dialog away, if it has closed. */
let tidyLatest = () => {};

/** @import {Child} from "./dom.js" */

/**
 * A dialog that goes when its view does: when a race starts, say.
 * @param {string} title
 * @param {Child[]} content
 */
export function openDialog(title, ...content) {
  const dialog = openIn(document.querySelector(".stage > *"), title, content);
  dialog.addEventListener("mousedown", (event) => event.target === dialog && dialog.close());
  return dialog;
}

/**
 * For what can't be shown again: neither a new view nor a stray tap closes it.
 * @param {string} title
 * @param {Child[]} content
 */
export const openLastingDialog = (title, ...content) => openIn(document.body, title, content);

/** @param {Element | null} parent @param {string} title @param {Child[]} content */
function openIn(parent, title, content) {
  // A menu's `close` event comes only after the question that it leads to has opened.
  tidyLatest();
  const refocus = bookmarkFocus();
  const tidy = () => {
    if (dialog.open || !dialog.isConnected) return;
    const isAdrift = document.activeElement === document.body || dialog.matches(":focus-within");
    dialog.remove();
    // The browser returns the focus only to an opener that has not been redrawn.
    if (isAdrift) refocus();
  };
  tidyLatest = tidy;
  const close = iconButton("close", t("app.close"), () => dialog.close());
  const body = stack(h("header", {}, h("h2", {}, title), close), ...content);
  const dialog = h("dialog", { "aria-label": title, onclose: tidy }, body);
  parent?.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Does something that can't be taken back, once the player has confirmed it.
 * @param {{title: string, text: string, yes: string, no: string}} question
 * @param {() => unknown} action
 * @param {"danger" | "primary"} [look] That of the button that says yes.
 */
export function confirmThen(question, action, look = "danger") {
  const no = button(question.no, () => dialog.close());
  const act = () => {
    dialog.close();
    return action();
  };
  const answers = row(no, button(question.yes, act, { class: look }));
  const dialog = openDialog(question.title, h("p", {}, question.text), answers);
  no.focus();
}
