/** The frame around every page but a race, and the parts that many pages share. */

import { cardPicture } from "../games/card.js";
import { GAME_NAMES, GAMES } from "../games/catalog.js";
import { isMuted, openPreferences, prefer } from "../preferences.js";
import { iconButton, linkButton } from "../ui/buttons.js";
import { openDialog } from "../ui/dialog.js";
import { h, set } from "../ui/dom.js";
import { form } from "../ui/fields.js";
import { icon } from "../ui/icons.js";
import { t } from "../words.js";

/** @import {Settings} from "../../js/src/protocol.js" */
/** @import {Child} from "../ui/dom.js" */
/** @import {GameName} from "../games/catalog.js" */

/** @param {Child[]} children */
export const heading = (...children) => h("h1", { tabindex: -1 }, ...children);

export function muteButton() {
  const flip = () => prefer({ sound: isMuted() ? "on" : "off" });
  const props = { "data-mute": true, "aria-pressed": String(isMuted()) };
  const mute = iconButton("sound", t("app.mute"), flip, props);
  mute.append(icon("muted"));
  return mute;
}

/** @param {Settings} [settings] */
async function openHelp(settings) {
  const { lessons } = await import("../games/lessons.js");
  openDialog(t("howToPlay.title"), await lessons("h3", settings)).classList.add("wide");
}

/** @param {Settings} [settings] With them, it explains only the race that is on. */
export const helpButton = (settings) =>
  iconButton("help", t("howToPlay.title"), () => openHelp(settings));

/**
 * @param {string} kind
 * @param {Child[]} content
 */
export function framed(kind, ...content) {
  const logo = h("img", { src: "/static/web/images/icon.svg", alt: "", width: 32, height: 32 });
  const bar = h(
    "header",
    { class: "bar" },
    h("a", { class: "brand", href: "/" }, logo, t("app.name")),
    helpButton(),
    muteButton(),
    iconButton("sliders", t("preferences.title"), openPreferences),
  );
  return h("div", { class: "page" }, bar, h("main", { class: kind }, ...content));
}

/** A button for each game. @param {(game: GameName) => void} onChoose */
export function gameSwitch(onChoose) {
  const buttons = GAME_NAMES.map((game) =>
    h("button", { type: "button", onclick: () => onChoose(game) }, GAMES[game].title),
  );
  /** @param {GameName} chosen */
  function show(chosen) {
    for (const [index, game] of GAME_NAMES.entries()) {
      set(buttons[index], { "aria-pressed": String(game === chosen) });
    }
  }
  return { element: h("div", { class: "segments" }, ...buttons), show };
}

/** A page that is one small panel, in the middle of the screen. @param {Child[]} content */
export const narrowPage = (...content) =>
  framed("narrow", h("section", { class: "panel stack centred" }, ...content));

/** As `narrowPage`, where Enter presses the main button. @param {HTMLElement} main @param {Child[]} content */
export const formPage = (main, ...content) =>
  framed(
    "narrow",
    form({ class: "panel stack centred" }, () => main.click(), ...content),
  );

/** Three cards that decorate a page. */
export const cardFan = (cards = ["??", "??", "??"]) =>
  h("div", { class: "fan" }, ...cards.map(cardPicture));

/** A page's heading, with its buttons beside it. @param {string} title @param {Child[]} buttons */
export const titleBar = (title, ...buttons) =>
  h("header", { class: "title row" }, heading(title), h("div", { class: "row" }, ...buttons));

/** The way onward from a page that has nothing more to offer. */
export const homeButton = (kind = "primary") =>
  linkButton(t("app.startYourOwn"), "/", { class: kind });
