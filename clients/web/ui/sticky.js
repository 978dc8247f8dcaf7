const CLEARANCE_PX = 8;

/**
 * Scrolls whatever has the keyboard's focus out from under a bar that sticks to the bottom.
 * `scroll-padding` would also scroll the page whenever one of the bar's own buttons is focused.
 * @param {HTMLElement} bar
 */
export function keepFocusAbove(bar) {
  function uncover() {
    if (!bar.isConnected) return document.removeEventListener("focusin", soon);
    const focused = document.querySelector(":focus-visible:not([tabindex='-1'], dialog *)");
    if (!focused || bar.contains(focused)) return;
    const { top, bottom } = focused.getBoundingClientRect();
    const covered = bottom + CLEARANCE_PX - bar.getBoundingClientRect().top;
    if (covered > 0 && top < innerHeight) scrollBy(0, covered);
  }
  // The browser does its own scrolling after the event.
  const soon = () => requestAnimationFrame(uncover);
  document.addEventListener("focusin", soon);
  new ResizeObserver(soon).observe(bar);
}
