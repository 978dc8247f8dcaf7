/** Any command or REST request, from an example that can be edited. */

import { isOurs, SERVER } from "../address.js";
import { fill, h } from "../ui/dom.js";
import { curlBox, mistakeLine, prose } from "./controls.js";
import { liveExample, livePath } from "./examples.js";
import { Mistake, parse } from "./mistakes.js";
import { words } from "./words.js";

/** @import {Caller} from "./caller.js" */
/** @import {Described, Specs} from "./specs.js" */

const text = words.editor;

/** @param {string} name @param {HTMLElement} control */
function labelled(name, control) {
  control.id = `playground-${name.replaceAll(" ", "-")}`;
  return h("div", { class: "field" }, h("label", { for: control.id }, name), control);
}

/** Keeps a box on its live example, until somebody edits it. @param {HTMLInputElement | HTMLTextAreaElement} box */
function follower(box) {
  let offered = "";
  return (/** @type {string} */ example, /** @type {boolean} */ overwrites) => {
    if (box.value !== example && (overwrites || box.value === offered)) box.value = example;
    offered = example;
  };
}

/** @param {Caller} caller @param {Specs} specs */
export function editorPanel(caller, specs) {
  const { element: mistake, attempt, button } = mistakeLine();
  const curl = curlBox();
  /** @param {string} label @param {Described[]} items */
  const group = (label, items) =>
    h("optgroup", { label }, ...items.map(({ name }) => h("option", {}, name)));
  const picker = h(
    "select",
    { onchange: reset },
    group(text.commands, specs.commands),
    group(text.routes, specs.routes),
  );
  picker.value = "say";
  const via = h(
    "select",
    { onchange: () => update() },
    h("option", {}, text.socket),
    h("option", {}, text.rest),
  );
  const typing = { spellcheck: "false", autocapitalize: "off", autocorrect: "off", onkeydown };
  const path = h("input", typing);
  const json = h("textarea", { rows: 9, ...typing });
  const [offerPath, offerJson] = [follower(path), follower(json)];
  const viaField = labelled(text.via, via);
  const pathField = labelled(text.path, path);
  const jsonField = labelled(text.json, json);
  const about = h("p", { class: "about" });

  const chosenRoute = () => specs.routes.find(({ name }) => name === picker.value);
  const isOverRest = () => Boolean(chosenRoute()) || via.value === text.rest;
  const chosen = () => [...specs.commands, ...specs.routes][picker.selectedIndex];

  function update(overwrites = false) {
    const [{ example }, route] = [chosen(), chosenRoute()];
    const live = example && liveExample(example, caller);
    // Over REST, a token goes in a header.
    if (live && isOverRest()) delete live.token;
    offerJson(live ? JSON.stringify(live, null, 2) : "", overwrites);
    offerPath(route ? livePath(route, caller) : "", overwrites);
  }

  function reset() {
    const [{ example, description }, route] = [chosen(), chosenRoute()];
    [viaField.hidden, pathField.hidden, jsonField.hidden] = [Boolean(route), !route, !example];
    curl.element.hidden = true;
    fill(about, ...prose(description));
    fill(mistake);
    update(true);
  }

  /** If the JSON has a mistake, the caret is put on it. */
  function checkedJson() {
    try {
      return parse(json.value);
    } catch (error) {
      if (error instanceof Mistake && error.offset !== undefined) {
        json.focus();
        json.setSelectionRange(error.offset, error.offset + 1);
      }
      throw error;
    }
  }

  function request() {
    const route = chosenRoute();
    if (!jsonField.hidden) checkedJson();
    if (!isOverRest()) return caller.restFormOf(json.value);
    if (!route) return caller.requestFor(json.value);
    // The token must go to no other server: //host and /\host name one, and so may /../path.
    const typed = path.value.replace(/[\t\n\r]/g, "").trim();
    if (!/^\/(?![/\\])/.test(typed) || !isOurs(new URL(SERVER + typed)))
      throw new Mistake(words.needs.path);
    const unfilled = typed.match(/\{\w+\}/);
    if (unfilled) throw new Mistake(words.needs.parameter(unfilled[0]));
    return caller.request(route.method, typed, json.value || undefined);
  }

  function send() {
    if (isOverRest()) return caller.call(request());
    return checkedJson()?.type === "join" ? caller.connect(json.value) : caller.send(json.value);
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey || event.target === path))
      attempt(send);
  }

  reset();
  const element = h(
    "section",
    { "aria-label": text.heading },
    h("h3", {}, text.heading),
    h("div", { class: "row" }, labelled(text.example, picker), viaField),
    about,
    pathField,
    jsonField,
    mistake,
    h(
      "div",
      { class: "row" },
      button(text.send, send, { class: "main", title: text.shortcut }),
      button(words.curl.copy, () => curl.copy(request())),
      button(text.reset, reset),
    ),
    curl.element,
  );
  return { element, update };
}
