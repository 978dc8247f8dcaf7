/** The way to `/move` and back, for somebody whom this browser does not know. */

import { myId } from "../session.js";
import { h } from "../ui/dom.js";
import { words } from "../words/common.js";

/** The address of the page that takes a code, which then leads back to the page now showing. */
export const signInAddress = () =>
  `/move?${new URLSearchParams({ next: location.pathname + location.search })}`;

/** Nothing, if this browser has a player. */
export const signInLink = () =>
  !myId() &&
  h(
    "p",
    { class: "returning" },
    `${words.playedBefore} `,
    h("a", { href: signInAddress() }, words.enterCode),
  );
