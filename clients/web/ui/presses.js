/** A press counts once, on every page: neither a double tap nor a held key does a second thing. */

const BOUNCE_MS = 280;
const BOUNCE_PX = 14;
const CONTROLS = "button, a, label, input, summary, dialog";

/**
 * Whether a press follows another so closely, in time and place, that the two are a double tap.
 * @type {(press: PointerEvent, before?: PointerEvent) => boolean}
 */
export const isBounce = (press, before) =>
  before !== undefined &&
  press.timeStamp - before.timeStamp < BOUNCE_MS &&
  Math.hypot(press.x - before.x, press.y - before.y) < BOUNCE_PX;

/** What a control offers to do, which is the same for its successor in a redraw. @param {Event} event */
function meaningOf({ target }) {
  const control = target instanceof Element ? target.closest(CONTROLS) : null;
  if (!control) return "";
  const isOn = control.matches(":checked, :has(:checked), [aria-pressed=true], [open] > summary");
  return [control.tagName, control.getAttribute("aria-label"), control.textContent, isOn].join();
}

/**
 * Ignores the second half of a double tap if the first has changed what lies under the finger, as
 * "I'm ready" does.
 * @param {boolean} [mayRepeat] A button that stays the same, such as Undo, works at any speed.
 */
export function countPressesOnce(mayRepeat = true) {
  /** A press that became a scroll has no `mousedown`, so it is never the `last`. */
  let [press, last] = /** @type {(PointerEvent | undefined)[]} */ ([]);
  let [isStray, meant] = [false, ""];

  /** @param {PointerEvent} event */
  function onPointerDown(event) {
    press = event;
  }

  /** @param {MouseEvent} event */
  function onMouseDown(event) {
    // `detail` counts a mouse's clicks on one spot. It may also count taps that are far apart.
    const isSecond = press?.pointerType === "touch" ? isBounce(press, last) : event.detail > 1;
    last = press;
    const meaning = meaningOf(event);
    isStray = isSecond && (meaning !== meant || !mayRepeat);
    if (isStray) event.stopPropagation();
    else meant = meaning;
  }

  /** A click from a key or a script has no `detail`. @param {MouseEvent} event */
  function onClick(event) {
    if (!isStray || !event.detail) return;
    event.preventDefault();
    event.stopPropagation();
  }

  /** A browser clicks whatever has the focus at each repeat of Enter. @param {KeyboardEvent} event */
  function onKeyDown(event) {
    const isTyping = event.target instanceof HTMLTextAreaElement;
    if (event.repeat && event.key === "Enter" && !isTyping) event.preventDefault();
  }

  addEventListener("pointerdown", onPointerDown, { capture: true });
  addEventListener("mousedown", onMouseDown, { capture: true });
  addEventListener("click", onClick, { capture: true });
  addEventListener("keydown", onKeyDown, { capture: true });
}
