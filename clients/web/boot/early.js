// Runs before the first paint, in any browser: so it is no module, and uses no recent syntax.

{
  const page = document.documentElement;
  let chosen = Object(history.state);
  try {
    chosen = JSON.parse(
      localStorage.getItem(`tripeaks${page.getAttribute("data-prefix")}`) || "{}",
    );
  } catch (_denied) {
    // The choices are then kept in the tab's history.
  }
  const isDark = matchMedia("(prefers-color-scheme: dark)").matches;
  page.setAttribute("data-theme", chosen.theme || (isDark ? "dark" : "light"));

  // words.js waits for this. Asked for here, it arrives beside the app and not after it.
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  if (script.hasAttribute("data-translated")) {
    const address = new URL(`../locales/${chosen.language || page.lang}.json`, script.src);
    const catalog = fetch(address).then((answer) => answer.json());
    catalog.catch(() => page.setAttribute("data-not-loaded", ""));
    Object.assign(window, { catalog });
  }

  // The newest things that the app relies on: nested style rules, and `:has`.
  if (!("CSS" in window && CSS.supports("selector(&)") && CSS.supports("selector(:has(a))"))) {
    page.setAttribute("data-too-old", "");
    addEventListener("DOMContentLoaded", () => {
      const notice = document.getElementById("too-old");
      if (notice) notice.hidden = false;
    });
  }
}
