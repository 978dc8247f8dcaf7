import { words } from "../words/common.js";
import { button, iconButton } from "./buttons.js";
import { bookmarkFocus, h } from "./dom.js";

/** Clears the latest dialog away, if it has closed. */
let tidyLatest = () => {};

/**
 * @param {string} title
 * @param {import("./dom.js").Child[]} content
 */
export function openDialog(title, ...content) {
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
  const close = iconButton("close", words.close, () => dialog.close());
  const body = h("div", { class: "stack" }, h("header", {}, h("h2", {}, title), close), ...content);
  const dialog = h("dialog", { "aria-label": title, onclose: tidy }, body);
  dialog.addEventListener("pointerdown", (event) => event.target === dialog && dialog.close());
  // Inside the view, so that it goes when the view does: when a race starts, say.
  document.querySelector(".stage > *")?.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Does something that can't be taken back, once the player has confirmed it.
 * @param {{title: string, text: string, yes: string, no: string}} question
 * @param {() => unknown} action
 */
export function confirmThen(question, action) {
  const no = button(question.no, () => dialog.close());
  const act = () => {
    dialog.close();
    return action();
  };
  const answers = h("div", { class: "row" }, no, button(question.yes, act, { class: "danger" }));
  const dialog = openDialog(question.title, h("p", {}, question.text), answers);
  no.focus();
}
