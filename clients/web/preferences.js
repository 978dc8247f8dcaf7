/** How this person likes the game to look and sound. */

import { recall, remember } from "./storage.js";
import { openDialog } from "./ui/dialog.js";
import { h } from "./ui/dom.js";
import { choice, toggle } from "./ui/fields.js";
import { quiet } from "./ui/layout.js";
import { language, languages, messagesIn, t } from "./words.js";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const systemIsStill = matchMedia("(prefers-reduced-motion: reduce)");

export const isMuted = () => recall("sound") === "off";
export const isStill = () => (recall("motion") ?? (systemIsStill.matches ? "off" : "on")) === "off";

export function applyPreferences() {
  const { dataset } = Object.assign(document.documentElement, {
    lang: language,
    dir: t("language.direction"),
  });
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

/** A reload loses nothing, even in a race, and spares every view from changing its words. @param {string} tag */
function switchLanguage(tag) {
  remember({ language: tag });
  location.reload();
}

/** @param {import("./ui/dom.js").Child[]} extras */
export function openPreferences(...extras) {
  const automatic = { "": t("preferences.automatic") };
  const fields = [
    choice(t("preferences.language"), { ...automatic, ...languages }, switchLanguage).set(
      recall("language") ? language : "",
    ),
    quiet(t("preferences.machineMade")),
    toggle(t("preferences.sound"), (on) => prefer({ sound: on ? "on" : "off" })).set(!isMuted()),
    toggle(t("preferences.motion"), (on) => prefer({ motion: on ? "on" : "off" })).set(!isStill()),
    toggle(t("preferences.fourColours"), (on) => prefer({ deck: on ? "four" : "two" })).set(
      recall("deck") === "four",
    ),
    toggle(t("preferences.leftHanded"), (on) => prefer({ hand: on ? "left" : "right" })).set(
      recall("hand") === "left",
    ),
    choice(t("preferences.theme"), { ...automatic, ...messagesIn("themes") }, (theme) =>
      prefer({ theme }),
    ).set(recall("theme") ?? ""),
  ];
  openDialog(t("preferences.title"), h("div", { class: "fields" }, ...fields), ...extras);
}
