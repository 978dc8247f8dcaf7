/** Animations. They only decorate: the page is already in its final state when one starts. */

import { isStill } from "../preferences.js";
import { h } from "./dom.js";

const EASE_OUT = "cubic-bezier(.2, .8, .25, 1)";

/**
 * Makes an element seem to arrive from somewhere else.
 * @param {Element} element
 * @param {DOMRect} from
 * @param {KeyframeAnimationOptions} [timing]
 */
export function flyFrom(element, from, timing) {
  if (isStill()) return;
  const to = element.getBoundingClientRect();
  if (!from.width || !to.width) return;
  const x = from.x + from.width / 2 - (to.x + to.width / 2);
  const y = from.y + from.height / 2 - (to.y + to.height / 2);
  const start = `translate(${x}px, ${y}px) scale(${from.width / to.width})`;
  const all = {
    duration: 240,
    easing: EASE_OUT,
    fill: /** @type {const} */ ("backwards"),
    ...timing,
  };
  element.animate({ transform: [start, "none"] }, all);
}

/** @param {Element} element */
export function shake(element) {
  const alarm = "0 0 0 4px #ff5d55";
  element.animate({ boxShadow: [alarm, alarm, "0 0 0 4px transparent"] }, 600);
  if (!isStill())
    element.animate({ rotate: ["0deg", "-7deg", "6deg", "-4deg", "2deg", "0deg"] }, 320);
}

/** @param {Element} element */
export function pop(element) {
  if (!isStill()) element.animate({ scale: [1.35, 1] }, { duration: 300, easing: EASE_OUT });
}

export function confetti() {
  if (isStill() || document.querySelector(".confetti")) return;
  const pieces = Array.from({ length: 70 }, () =>
    h("i", {
      "--hue": Math.random() * 360,
      "--from": `${Math.random() * 100}vw`,
      "--drift": `${Math.random() * 30 - 15}vw`,
      "--spin": `${Math.random() * 1400 - 700}deg`,
      "--delay": `${Math.random() * 0.9}s`,
    }),
  );
  const shower = h("div", { class: "confetti", "aria-hidden": "true" }, ...pieces);
  document.body.append(shower);
  setTimeout(() => shower.remove(), 3600);
}
