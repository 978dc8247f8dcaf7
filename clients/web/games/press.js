/** Taps. A card answers to the press, since a fast player's taps overlap and slide. */

const BOUNCE_MS = 280;
const BOUNCE_PX = 14;

/**
 * @param {HTMLElement} surface
 * @param {(card: HTMLElement, isBounce: boolean) => void} onPress
 *   A bounce is a second tap on the same spot, which now holds the card that lay beneath.
 */
export function onCardPress(surface, onPress) {
  let last = { at: -Infinity, x: 0, y: 0 };
  let releasedAt = -Infinity;
  /** @param {Event} event */
  const cardAt = ({ target }) => (target instanceof Element ? target.closest("button") : null);

  surface.addEventListener("pointerdown", (event) => {
    const card = cardAt(event);
    if (!card || event.button !== 0) return;
    const press = { at: event.timeStamp, x: event.clientX, y: event.clientY };
    const isNear = Math.hypot(press.x - last.x, press.y - last.y) < BOUNCE_PX;
    onPress(card, isNear && press.at - last.at < BOUNCE_MS);
    last = press;
  });
  surface.addEventListener("pointerup", (event) => {
    releasedAt = event.timeStamp;
  });
  // Keyboards and screen readers click with no pointer before it.
  surface.addEventListener("click", (event) => {
    const card = cardAt(event);
    if (card && (event.detail === 0 || event.timeStamp - releasedAt > 1000)) onPress(card, false);
  });
  surface.addEventListener("contextmenu", (event) => event.preventDefault());
}
