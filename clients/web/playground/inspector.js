/** One entry of the log: its JSON beside its schema. */

import { fill, h } from "../ui/dom.js";
import { curlBox, prose } from "./controls.js";
import { flatten, nameOf, narrow } from "./specs.js";
import { words } from "./words.js";

/** @import {Entry} from "./caller.js" */
/** @import {Json, Schema} from "./specs.js" */

const text = words.inspector;

/** The reference has every named type, further down the page. @param {string} name */
const typeLink = (name) => h("a", { href: `#${name}` }, name);

/** @param {Json} node @returns {(Node | string)[]} */
function kindOf(node) {
  const name = nameOf(node);
  if (name) return [typeLink(name)];
  /** @type {Json[] | undefined} */
  const members = node.oneOf ?? node.anyOf;
  if (members) return members.flatMap((member) => [" | ", ...kindOf(member)]).slice(1);
  if ("const" in node) return [JSON.stringify(node.const)];
  if (node.enum) return [node.enum.map(JSON.stringify).join(" | ")];
  if (node.items) return [text.listOf, ...kindOf(node.items)];
  return [[node.type ?? "any"].flat().join(" | ")];
}

/**
 * A schema's fields. One that holds an object in this frame unfolds to that object's own.
 * @param {Schema} schema
 * @param {Json | undefined} value
 * @returns {HTMLElement}
 */
function fieldsOf(schema, value) {
  const { properties = {}, required = [] } = flatten(schema);
  const rows = Object.entries(properties).map(([name, node]) => {
    const held = value?.[name];
    const isObject = held && typeof held === "object" && !Array.isArray(held);
    const inner = isObject && narrow({ node, spec: schema.spec }, held);
    const label = h("code", {}, required.includes(name) ? name : `${name}?`);
    const about = h("small", {}, ...prose(node.description));
    const unfolding =
      inner &&
      flatten(inner).properties &&
      h("details", {}, h("summary", {}, text.fieldsOf(name)), fieldsOf(inner, held));
    return h("li", {}, label, " ", h("b", {}, ...kindOf(node)), about, unfolding);
  });
  return h("ul", {}, ...rows);
}

/** @param {Entry} entry */
function schemaOf({ schema, body }) {
  const exact = schema && narrow(schema, body);
  if (!exact) return [h("p", {}, text.noSchema)];
  const name = nameOf(exact.node);
  const about = prose(flatten(exact).description);
  return [h("p", {}, name && typeLink(name), name && ": ", ...about), fieldsOf(exact, body)];
}

/** The cause and remedy of an error code or a close code, from the reference's tables. @param {string} [id] */
function adviceOn(id) {
  const row = id ? document.getElementById(id) : null;
  if (!row) return null;
  const cells = [...row.querySelectorAll("[data-advice]")];
  const lines = cells.map((cell) =>
    h("span", {}, h("b", {}, cell.getAttribute("data-advice")), " ", cell.textContent),
  );
  return h("p", { class: "advice" }, ...lines);
}

/** JSON with each list of plain values, such as cards, on one line. @param {unknown} value */
function indented(value) {
  const plainList = /\[\n(?:.*[^[{\n]\n)+? *\]/g;
  const joined = (/** @type {string} */ list) =>
    list.replace(/(,?)\n */g, (_, comma) => comma && ", ");
  return JSON.stringify(value, null, 2).replace(plainList, joined);
}

/** @param {string} label */
const pane = (label) => ({ class: "pane", tabindex: 0, role: "group", "aria-label": label });

export function inspector() {
  const element = h("div", { class: "inspector" });

  /** @param {Entry} [entry] */
  function show(entry) {
    if (!entry) return fill(element);
    const { title, body, request, fault, way } = entry;
    const curl = curlBox();
    const copy =
      request &&
      h("button", { type: "button", onclick: () => curl.copy(request) }, words.curl.copy);
    const json = body === undefined ? text.noBody : indented(body);
    const hasSchema = way !== "event" && body !== undefined;
    return fill(
      element,
      h("div", { class: "row" }, h("h4", {}, title), copy),
      curl.element,
      adviceOn(fault),
      h(
        "div",
        { class: "panes" },
        h("pre", pane(text.json), json),
        hasSchema && h("div", pane(text.schema), ...schemaOf(entry)),
      ),
    );
  }

  return { element, show };
}
