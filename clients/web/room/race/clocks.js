/** The countdown and the race clock, both by the server's time. */

import { h, set, whileShown, write } from "../../ui/dom.js";
import { clock } from "../../ui/format.js";
import { pop } from "../../ui/motion.js";
import { announce } from "../../ui/notices.js";
import { sounds } from "../../ui/sound.js";
import { sentences, t } from "../../words.js";

/** @import {Connection} from "../../sdk.js" */

/**
 * How long after the start your board comes, while others have their head start.
 * @param {Connection} connection
 */
function waitMs({ room, you }) {
  const racers = room.race?.racers ?? [];
  const own = racers.find(({ id }) => id === you);
  if (!own) return 0;
  return (Math.max(...racers.map((racer) => racer.head_start_s)) - own.head_start_s) * 1000;
}

/** @param {Connection} connection @param {string} [note] Shown above the number. */
export function countdown(connection, note = "") {
  const [why, number] = [h("p"), h("span")];
  const props = { class: "countdown", "aria-hidden": "true", hidden: true };
  const element = h("div", props, why, number);
  whileShown(element, () => {
    const { race, phase } = connection.room;
    const wait = waitMs(connection);
    const isAwaited = phase === "countdown" || (phase === "racing" && wait && !connection.board);
    const left = race && isAwaited ? race.starts_at + wait - connection.now() : 0;
    const text = String(Math.ceil(left / 1000));
    element.hidden = left <= 0;
    if (element.hidden || number.textContent === text) return;
    if (wait && !why.textContent) announce(sentences(t("race.yourTurnSoon"), text));
    write(why, wait ? t("race.yourTurnSoon") : note);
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
  const { name, value, element } = gauge(t("race.time"), "clock");
  const tick = () => {
    const { race, phase } = connection.room;
    if (!race || (phase === "results" && value.textContent)) return;
    const now = connection.now();
    const left = race.ends_at - now;
    const isCut = race.ends_at < race.starts_at + race.settings.time_limit_s * 1000;
    const isClosing = phase === "racing" && (isCut || left < 30_000);
    write(name, isClosing ? t("race.timeLeft") : t("race.time"));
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
