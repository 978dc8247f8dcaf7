/** Shows the page that the address names, and follows links without reloading. */

import { isOurs, pathOf, prefixed } from "./address.js";
import { linkIn } from "./sdk.js";
import { identity, isSignedOut } from "./session.js";
import { errorView } from "./shell/error_page.js";
import { h } from "./ui/dom.js";
import { liveRegions } from "./ui/notices.js";
import { t } from "./words.js";

/**
 * @typedef {object} Visit One stay on one page.
 * @property {(view: HTMLElement, title?: string) => void} show
 * @property {AbortSignal} signal Aborted when the visitor moves on.
 * @typedef {(visit: Visit, parameter: string) => void | Promise<void>} Page
 */

/** A device that was signed out must sign in or start afresh, except on these pages. */
const FOR_NOBODY = /^\/move$|\/screen$/;

/** @type {[RegExp, Page][]} */
let routes = [];
let leaving = new AbortController();
const stage = h("div", { class: "stage" });

/** @param {[RegExp, Page][]} table */
export function startRouter(table) {
  routes = table;
  document.getElementById("not-loaded")?.remove();
  document.body.append(stage, ...liveRegions);
  addEventListener("popstate", visit);
  identity.addEventListener("player", visit);
  document.addEventListener("click", (event) => {
    const link = event.target instanceof Element ? event.target.closest("a") : null;
    const plain = !(event.metaKey || event.ctrlKey || event.shiftKey || event.altKey);
    if (link && plain && !link.target && !link.download && isOurs(link)) {
      event.preventDefault();
      navigate(pathOf(link) + link.search);
    }
  });
  visit();
}

/**
 * @param {string} path
 * @param {boolean} [replace] Leaves no way back to this page, which would only lead here again.
 */
export function navigate(path, replace = path === pathOf() + location.search) {
  history[replace ? "replaceState" : "pushState"](history.state, "", prefixed(path));
  visit();
}

async function visit() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  /** @type {Visit["show"]} */
  const show = (view, title) => {
    if (signal.aborted) return;
    const isFirst = !stage.firstChild;
    // Only a stream may be framed, and its error pages must not lead on to the rest of the app.
    if (self !== top) for (const control of view.querySelectorAll("a, button")) control.remove();
    stage.replaceChildren(view);
    document.title = title ? `${title} · ${t("app.name")}` : t("app.name");
    scrollTo(0, 0);
    // A screen reader learns of a new view only if the focus moves into it.
    const start = view.querySelector("[data-focus]") ?? (isFirst ? null : view.querySelector("h1"));
    if (start instanceof HTMLElement) start.focus({ preventScroll: true });
  };
  // A messenger may have taken the full stop after a link for a part of it.
  const link = linkIn(location.href);
  if (link && /^[.,;:!?)'*_~]+$/.test(location.href.slice(link.length)))
    history.replaceState(history.state, "", link);
  // At the server's own port, the address has no prefix yet. Or it is the prefix, with no last slash.
  if (!isOurs(location))
    history.replaceState(history.state, "", prefixed(pathOf()) + location.search + location.hash);
  const path = pathOf().replace(/(.)\/$/, "$1");
  if (isSignedOut() && !FOR_NOBODY.test(path)) return show(errorView({ code: "unauthorized" }));
  try {
    for (const [pattern, page] of routes) {
      const match = pattern.exec(path);
      if (match) return await page({ show, signal }, decodeURIComponent(match[1] ?? ""));
    }
    show(errorView({ code: "not_found" }));
  } catch (error) {
    show(errorView(error));
  }
}
