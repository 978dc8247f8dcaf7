/** The countdown and the race clock, both by the server's time. */

import { h, set, whileShown, write } from "../ui/dom.js";
import { clock } from "../ui/format.js";
import { pop } from "../ui/motion.js";
import { announce } from "../ui/notices.js";
import { sounds } from "../ui/sound.js";
import { words } from "../words.js";

/** @import {Connection} from "../sdk.js" */

/** @param {Connection} connection */
export function countdown(connection) {
  const number = h("span");
  const element = h("div", { class: "countdown", "aria-hidden": "true", hidden: true }, number);
  whileShown(element, () => {
    const { race, phase } = connection.room;
    const left = race && phase === "countdown" ? race.starts_at - connection.now() : 0;
    const text = String(Math.ceil(left / 1000));
    element.hidden = left <= 0;
    if (element.hidden || number.textContent === text) return;
    write(number, text);
    pop(number);
    if (left > 3000) return;
    sounds.tick();
    announce(text);
  });
  return element;
}

/**
 * @param {string} label
 * @param {string} [kind]
 */
export function gauge(label, kind = "") {
  const [name, value] = [h("dt", {}, label), h("dd")];
  return { name, value, element: h("div", { class: `gauge ${kind}` }, name, value) };
}

/**
 * Counts up, and counts down once the end is near or a win has brought it forward.
 * @param {Connection} connection
 */
export function raceClock(connection) {
  const { name, value, element } = gauge(words.race.time, "clock");
  const tick = () => {
    const { race, phase } = connection.room;
    if (!race || (phase === "results" && value.textContent)) return;
    const now = connection.now();
    const left = race.ends_at - now;
    const isCut = race.ends_at < race.starts_at + race.settings.time_limit_s * 1000;
    const isClosing = phase === "racing" && (isCut || left < 30_000);
    write(name, isClosing ? words.race.timeLeft : words.race.time);
    write(
      value,
      clock(isClosing ? left + 999 : now - race.starts_at + (connection.board?.penalty_ms ?? 0)),
    );
    set(element, { "data-closing": isClosing });
  };
  tick();
  whileShown(element, tick);
  return element;
}
