/**
 * Keeps the screen on until the signal, where the browser allows it: not on plain HTTP, and not
 * on a low battery.
 * @param {AbortSignal} signal
 */
export function keepScreenAwake(signal) {
  async function ask() {
    if (document.hidden) return;
    const lock = await navigator.wakeLock?.request("screen").catch(() => null);
    if (signal.aborted) lock?.release();
    else signal.addEventListener("abort", () => lock?.release());
  }
  // The browser lets go whenever the page is hidden.
  document.addEventListener("visibilitychange", ask, { signal });
  ask();
}
