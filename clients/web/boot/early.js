// Runs before the first paint, in any browser: so it is no module, and uses no recent syntax.

{
  const page = document.documentElement;
  let theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  try {
    const key = `tripeaks${page.getAttribute("data-prefix")}`;
    theme = JSON.parse(localStorage.getItem(key) || "{}").theme || theme;
  } catch (_denied) {
    theme = Object(history.state).theme || theme;
  }
  page.setAttribute("data-theme", theme);

  // The newest things that the app relies on: nested style rules, and `:has`.
  if (!("CSS" in window && CSS.supports("selector(&)") && CSS.supports("selector(:has(a))"))) {
    page.setAttribute("data-too-old", "");
    addEventListener("DOMContentLoaded", () => {
      const notice = document.getElementById("too-old");
      if (notice) notice.hidden = false;
    });
  }
}
