/** Building elements. Strings only ever become text nodes, so no name or chat can be markup. */

import { prefixed } from "../address.js";

/**
 * @typedef {Node | string | number | false | null | undefined} Child
 * @typedef {Record<string, unknown>} Props Attributes, `--custom` properties and `on…` listeners.
 *   An `href` or `src` that starts with a slash is one of the app's paths.
 */

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {Props} props
 */
export function set(element, props) {
  for (const [name, value] of Object.entries(props)) {
    if (typeof value === "function") {
      element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    } else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else if (value === false || value == null) element.removeAttribute(name);
    else if ((name === "href" || name === "src") && String(value).startsWith("/"))
      element.setAttribute(name, prefixed(String(value)));
    else element.setAttribute(name, value === true ? "" : String(value));
  }
  return element;
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  const shown = children.filter((child) => child || child === 0);
  element.replaceChildren(...shown.map((child) => (child instanceof Node ? child : String(child))));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Props} [props]
 * @param {Child[]} children
 */
export function h(tag, props = {}, ...children) {
  return fill(set(document.createElement(tag), props), ...children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Props} [props]
 * @param {Child[]} children
 */
export function svg(tag, props = {}, ...children) {
  return fill(set(document.createElementNS("http://www.w3.org/2000/svg", tag), props), ...children);
}

/**
 * Writes text only if it differs, which spares layout and screen readers.
 * @param {Element} element
 * @param {string | number} text
 */
export function write(element, text) {
  if (element.textContent !== String(text)) element.textContent = String(text);
}

/**
 * Notes where the focus is, and returns a function that puts it back after a redraw: on the same
 * element, or a new one with the same `data-key`, or else the nearest ancestor that remains.
 */
export function bookmarkFocus() {
  const key = document.activeElement?.getAttribute("data-key");
  /** @type {Element[]} */
  const trail = [];
  for (let at = document.activeElement; at && at !== document.body; at = at.parentElement)
    trail.push(at);
  return () => {
    const nearest = trail.find((element) => element.isConnected);
    const successor = key && nearest?.querySelector(`[data-key="${CSS.escape(key)}"]`);
    const target = successor || nearest;
    if (!(target instanceof HTMLElement)) return;
    if (target.tabIndex < 0) target.tabIndex = -1;
    target.focus({ preventScroll: true });
  };
}

/** @type {WeakMap<Element, string>} */
const drawn = new WeakMap();

/**
 * Refills an element when `state` has changed, keeping the focus on the same `data-key`.
 * @param {Element} element
 * @param {unknown} state
 * @param {() => Child[]} build
 */
export function redraw(element, state, build) {
  const text = JSON.stringify(state);
  if (drawn.get(element) === text) return;
  drawn.set(element, text);
  const refocus = element.contains(document.activeElement) ? bookmarkFocus() : null;
  fill(element, ...build());
  refocus?.();
}

/**
 * Calls `tick` every tenth of a second for as long as the element is on the page.
 * @param {Element} element
 * @param {() => void} tick
 */
export function whileShown(element, tick) {
  const timer = setInterval(() => (element.isConnected ? tick() : clearInterval(timer)), 100);
}

const CLEARANCE_PX = 8;

/**
 * Scrolls whatever has the keyboard's focus out from under a bar that sticks to the bottom.
 * `scroll-padding` would also scroll the page whenever one of the bar's own buttons is focused.
 * @param {HTMLElement} bar
 */
export function keepFocusAbove(bar) {
  function uncover() {
    if (!bar.isConnected) return document.removeEventListener("focusin", soon);
    const focused = document.querySelector(":focus-visible:not([tabindex='-1'], dialog *)");
    if (!focused || bar.contains(focused)) return;
    const { top, bottom } = focused.getBoundingClientRect();
    const covered = bottom + CLEARANCE_PX - bar.getBoundingClientRect().top;
    if (covered > 0 && top < innerHeight) scrollBy(0, covered);
  }
  // The browser does its own scrolling after the event.
  const soon = () => requestAnimationFrame(uncover);
  document.addEventListener("focusin", soon);
  new ResizeObserver(soon).observe(bar);
}

/**
 * Calls `refresh` at intervals while the tab is in view, and whenever it comes back into view.
 * One call ends before the next begins.
 * @param {() => Promise<unknown>} refresh
 * @param {AbortSignal} signal
 * @param {number} everyMs
 */
export function keepFresh(refresh, signal, everyMs) {
  let isBusy = false;
  async function call() {
    if (isBusy || document.hidden || signal.aborted) return;
    isBusy = true;
    await refresh();
    isBusy = false;
  }
  const timer = setInterval(() => (signal.aborted ? clearInterval(timer) : call()), everyMs);
  document.addEventListener("visibilitychange", call, { signal });
  return call;
}
