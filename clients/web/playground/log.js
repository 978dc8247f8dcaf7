/** Every frame and request, in order. Its rows are radio buttons, so the arrow keys walk it. */

import { h, write } from "../ui/dom.js";
import { inspector } from "./inspector.js";
import { words } from "./words.js";

/** @import {Entry} from "./caller.js" */

const MOST_ENTRIES = 200;
const PREVIEW_LENGTH = 120;
const ARROWS = { sent: "↑", received: "↓", event: "•" };
const text = words.log;

/** @param {Date} time */
function clock(time) {
  return `${time.toTimeString().slice(3, 8)}.${String(time.getMilliseconds()).padStart(3, "0")}`;
}

export function logPanel() {
  const rows = h("div", { class: "log", role: "radiogroup", "aria-label": text.heading });
  const follows = h("input", { type: "checkbox", checked: true, onchange: showNewest });
  const note = h("small", {}, text.empty);
  const chosen = inspector();
  /** @type {{entry: Entry, radio: HTMLInputElement} | undefined} */
  let newest;
  let nextPaint = 0;

  function showNewest() {
    if (!follows.checked || !newest) return;
    // Somebody who is pointing at the rows is about to pick one, so progress must not move them.
    if (!newest.radio.checked || !rows.matches(":hover")) rows.scrollTop = rows.scrollHeight;
    if (newest.radio.checked) return;
    newest.radio.checked = true;
    chosen.show(newest.entry);
  }

  /** @param {Entry} entry */
  function add(entry) {
    const { way, title, body, fault } = entry;
    const choose = () => {
      follows.checked = false;
      chosen.show(entry);
    };
    const radio = h("input", { type: "radio", name: "entry", onclick: choose });
    const arrow =
      way === "event" ? { "aria-hidden": "true" } : { role: "img", "aria-label": text[way] };
    rows.append(
      h(
        "label",
        { class: fault?.startsWith("error") ? "refused" : way },
        radio,
        h("time", {}, clock(new Date())),
        h("span", arrow, ARROWS[way]),
        h("b", {}, title),
        h("small", { "aria-hidden": "true" }, JSON.stringify(body)?.slice(0, PREVIEW_LENGTH)),
      ),
    );
    const isFull = rows.childElementCount > MOST_ENTRIES;
    // The chosen row stays, since it may have the focus.
    if (isFull) rows.querySelector("label:not(:has(:checked))")?.remove();
    write(note, isFull ? text.dropped(MOST_ENTRIES) : "");
    // Progress comes so often that it would leave no time to read an answer.
    if (body?.type !== "progress") newest = { entry, radio };
    cancelAnimationFrame(nextPaint);
    nextPaint = requestAnimationFrame(() => {
      // Nothing is taken from under a reader's cursor.
      if (!chosen.element.contains(document.activeElement)) showNewest();
    });
  }

  function clear() {
    rows.replaceChildren();
    chosen.show();
    write(note, "");
    [newest, follows.checked] = [undefined, true];
  }

  const element = h(
    "section",
    { class: "traffic", "aria-label": text.heading },
    h(
      "div",
      { class: "row" },
      h("h3", {}, text.heading),
      h("label", {}, follows, text.follow),
      h("button", { type: "button", onclick: clear }, text.clear),
    ),
    rows,
    note,
    chosen.element,
  );
  return { element, add };
}
