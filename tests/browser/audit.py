"""What every screen owes: it passes axe-core, light and dark, and fits every width."""

from playwright.async_api import expect

from tests.support.node import node_package

UPRIGHT = [(320, 568), (390, 844), (768, 1024), (1080, 1920)]
SIZES = [*UPRIGHT, *((height, width) for width, height in UPRIGHT)]

_SERIOUS_FAULTS = """async (options) => {
  const { violations } = await axe.run({ ...options, preload: false, resultTypes: ["violations"] });
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}"""

# A control that is cut off is no better than one that has to be scrolled to.
TOO_WIDE = """() => {
  const root = document.documentElement;
  const scrolls = (element) =>
    element.scrollWidth > element.clientWidth &&
    (element === root || /auto|scroll/.test(getComputedStyle(element).overflowX));
  const isCutOff = (element) => {
    const { left, right } = element.getBoundingClientRect();
    return element.matches("a, button, input, select") && (left < -1 || right > innerWidth + 1);
  };
  return [...document.querySelectorAll("*")]
    .filter((element) => scrolls(element) || isCutOff(element))
    .map((element) => element.cloneNode().outerHTML);
}"""


async def inaccessible(page):
    if not await page.evaluate("'axe' in window"):
        # The debugger's scripts are outside the page's policy, which stays as strict as it was.
        source = (node_package("axe-core") / "axe.min.js").read_text(encoding="utf-8")
        await page.evaluate(f"() => {{ {source} }}")
    faults = []
    # The themes differ only in their colours.
    colours = {"runOnly": ["color-contrast", "link-in-text-block"]}
    for theme, options in (("dark", colours), ("light", {})):
        await page.emulate_media(color_scheme=theme)
        await expect(page.locator("html")).to_have_attribute("data-theme", theme)
        faults += [f"{theme}: {fault}" for fault in await page.evaluate(_SERIOUS_FAULTS, options)]
    return faults


async def too_wide(page):
    usual, faults = page.viewport_size, []
    for width, height in SIZES:
        await page.set_viewport_size({"width": width, "height": height})
        faults += [f"{width}x{height}: {element}" for element in await page.evaluate(TOO_WIDE)]
    await page.set_viewport_size(usual)
    return faults


class Audit:
    """Gathers the faults of many screens, so that one run tells them all."""

    def __init__(self, visitor):
        self._visitor = visitor
        self._faults = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        assert not self._faults, "\n".join(self._faults)

    async def screen(self, heading):
        """Checks the screen or dialog that has this heading, once it shows."""
        await self._visitor.reaches(heading)
        page = self._visitor.page
        faults = await inaccessible(page) + await too_wide(page)
        self._faults += [f"{heading}, {fault}" for fault in faults]

    async def dialog(self, button, heading):
        await self._visitor.press(button)
        await self.screen(heading)
        await self._visitor.press("Close")
