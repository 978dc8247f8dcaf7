/** A list that comes from the server a page at a time. */

import { t } from "../words.js";
import { button } from "./buttons.js";
import { h, redraw } from "./dom.js";
import { stack } from "./layout.js";

/** @import {Paged, PageQuery} from "../../js/src/protocol.js" */

export const FIRST_PAGE = { offset: 0, limit: 10 };

/**
 * @template {Paged} P
 * @param {P} first What `load(FIRST_PAGE)` gave.
 * @param {(page: PageQuery) => Promise<P>} load
 * @param {(page: P) => HTMLElement} draw
 */
export function pager(first, load, draw) {
  const { limit } = FIRST_PAGE;
  const element = stack();

  /** Not `disabled`, which would drop the focus. @param {string} label @param {number | null} offset */
  function turn(label, offset) {
    const go = async () => offset !== null && show(await load({ offset, limit }), offset);
    return button(label, go, { class: "small", "aria-disabled": String(offset === null) });
  }

  /** @param {P} page @param {number} offset */
  function show(page, offset) {
    const range = { first: offset + 1, last: page.next_offset ?? page.total, total: page.total };
    redraw(element, [page, offset], () => [
      draw(page),
      (offset > 0 || page.next_offset !== null) &&
        h(
          "div",
          { class: "row pager" },
          turn(t("pager.previous"), offset ? offset - limit : null),
          h("small", {}, t("pager.range", range)),
          turn(t("pager.next"), page.next_offset),
        ),
    ]);
  }
  show(first, 0);
  return element;
}
