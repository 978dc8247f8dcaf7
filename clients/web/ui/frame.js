/** What surrounds every page but a race. */

import { isMuted, openPreferences, prefer } from "../preferences.js";
import { words } from "../words/common.js";
import { iconButton } from "./buttons.js";
import { openDialog } from "./dialog.js";
import { h, set } from "./dom.js";
import { icon } from "./icons.js";

/** @import {Child} from "./dom.js" */

/** @param {Child[]} children */
export const heading = (...children) => h("h1", { tabindex: -1 }, ...children);

export function muteButton() {
  const flip = () => {
    prefer({ sound: isMuted() ? "on" : "off" });
    set(mute, { "aria-pressed": String(isMuted()) });
  };
  const mute = iconButton("sound", words.mute, flip, { "aria-pressed": String(isMuted()) });
  mute.append(icon("muted"));
  return mute;
}

async function openHelp() {
  const { lessons } = await import("../pages/how_to_play.js");
  openDialog(words.howToPlay.title, lessons("h3")).classList.add("wide");
}

export const helpButton = () => iconButton("help", words.howToPlay.title, openHelp);

/**
 * @param {string} kind
 * @param {Child[]} content
 */
export function framed(kind, ...content) {
  const logo = h("img", { src: "/static/web/images/icon.svg", alt: "", width: 32, height: 32 });
  const bar = h(
    "header",
    { class: "bar" },
    h("a", { class: "brand", href: "/" }, logo, words.name),
    helpButton(),
    muteButton(),
    iconButton("sliders", words.preferences.title, openPreferences),
  );
  return h("div", { class: "page" }, bar, h("main", { class: kind }, ...content));
}
