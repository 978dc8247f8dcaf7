/** How this person likes the game to look and sound. */

import { recall, remember } from "./storage.js";
import { openDialog } from "./ui/dialog.js";
import { h } from "./ui/dom.js";
import { choice, toggle } from "./ui/fields.js";
import { words } from "./words/common.js";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const systemIsStill = matchMedia("(prefers-reduced-motion: reduce)");

export const isMuted = () => recall("sound") === "off";
export const isStill = () => (recall("motion") ?? (systemIsStill.matches ? "off" : "on")) === "off";

export function applyPreferences() {
  const { dataset } = document.documentElement;
  dataset.theme = recall("theme") ?? (systemIsDark.matches ? "dark" : "light");
  dataset.motion = isStill() ? "off" : "on";
  dataset.deck = recall("deck") ?? "two";
  dataset.hand = recall("hand") ?? "right";
  dataset.sound = isMuted() ? "off" : "on";
  for (const mute of document.querySelectorAll("[data-mute]")) {
    mute.setAttribute("aria-pressed", String(isMuted()));
  }
}
// Another tab has changed them.
addEventListener("storage", applyPreferences);
systemIsDark.addEventListener("change", applyPreferences);
systemIsStill.addEventListener("change", applyPreferences);

/** @param {Record<string, string>} values */
export function prefer(values) {
  remember(values);
  applyPreferences();
}

/** @param {import("./ui/dom.js").Child[]} extras */
export function openPreferences(...extras) {
  const text = words.preferences;
  const fields = [
    toggle(text.sound, (on) => prefer({ sound: on ? "on" : "off" })).set(!isMuted()),
    toggle(text.motion, (on) => prefer({ motion: on ? "on" : "off" })).set(!isStill()),
    toggle(text.fourColours, (on) => prefer({ deck: on ? "four" : "two" })).set(
      recall("deck") === "four",
    ),
    toggle(text.leftHanded, (on) => prefer({ hand: on ? "left" : "right" })).set(
      recall("hand") === "left",
    ),
    choice(text.theme, text.themes, (theme) => prefer({ theme })).set(recall("theme") ?? ""),
  ];
  openDialog(text.title, h("div", { class: "fields" }, ...fields), ...extras);
}
