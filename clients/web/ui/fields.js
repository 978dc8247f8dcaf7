/** Labelled inputs. `set` shows a value and gives the element. */

import { h } from "./dom.js";

/**
 * @param {string | HTMLElement} label
 * @param {(on: boolean) => void} onChange
 */
export function toggle(label, onChange) {
  const input = h("input", {
    type: "checkbox",
    role: "switch",
    onchange: () => onChange(input.checked),
  });
  const element = h("label", { class: "field" }, h("span", {}, label), input);
  /** @param {boolean} on */
  const set = (on) => {
    input.checked = on;
    return element;
  };
  return { set };
}

/**
 * @param {string} label
 * @param {Record<string, string>} options Each value's name.
 * @param {(value: string) => void} onChange
 */
export function choice(label, options, onChange) {
  const list = Object.entries(options).map(([value, name]) => h("option", { value }, name));
  const other = h("option");
  const select = h("select", { onchange: () => onChange(select.value) }, ...list);
  const element = h("label", { class: "field" }, h("span", {}, label), select);
  /**
   * @param {string | number} value
   * @param {string} [name] For a value that another client chose, and that is not on offer.
   */
  const set = (value, name = String(value)) => {
    const isOffered = Object.hasOwn(options, value);
    if (isOffered) other.remove();
    else select.append(other);
    other.value = String(value);
    other.textContent = name;
    select.value = String(value);
    return element;
  };
  return { set };
}

/**
 * Keeps what is typed in `memory`, where the box that replaces this one finds it.
 * @template {string} Key
 * @template {HTMLInputElement | HTMLTextAreaElement} Box
 * @param {Box} box
 * @param {Partial<Record<NoInfer<Key>, string>>} memory
 * @param {Key} key
 */
export function draft(box, memory, key) {
  box.value = memory[key] ?? "";
  box.addEventListener("input", () => Object.assign(memory, { [key]: box.value }));
  return box;
}

/**
 * A `details` that is open if the one that it replaces was.
 * @template {string} Key
 * @param {string} title
 * @param {Partial<Record<NoInfer<Key>, boolean>>} memory
 * @param {Key} key
 * @param {import("./dom.js").Child[]} content
 */
export function disclosure(title, memory, key, ...content) {
  const element = h("details", { open: memory[key] }, h("summary", {}, title), ...content);
  element.addEventListener("toggle", () => Object.assign(memory, { [key]: element.open }));
  return element;
}

/**
 * @param {import("./dom.js").Props} props
 * @param {() => void} onSubmit
 * @param {import("./dom.js").Child[]} children
 */
export function form(props, onSubmit, ...children) {
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    onSubmit();
  };
  return h("form", { ...props, onsubmit }, ...children);
}
