"""What a translation must not do to a screen. Each function lists the faults that it finds."""

import re

from tests.browser.audit import TOO_WIDE

_ALL_TEXT = """() => {
  const verbatim = "noscript, #too-old, code, kbd, .face, .avatar";
  const texts = [document.title];
  for (const element of document.body.querySelectorAll("*")) {
    if (element.closest(verbatim)) continue;
    for (const { name, value } of element.attributes) {
      if (/^(aria-(label|valuetext|\\w*description)|alt|title|placeholder|label)$/.test(name)) {
        texts.push(value);
      }
    }
    for (const node of element.childNodes) if (node instanceof Text) texts.push(node.data);
    texts.push(...["::before", "::after"].flatMap(
      (part) => getComputedStyle(element, part).content.match(/"[^"]*"/g) ?? []));
  }
  return texts;
}"""

_MISFITS = """() => {
  const root = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  const unread = ".unseen, .bare > span, .scrubber .field span, .card, .avatar, select, textarea";
  const around = (element) => (element ? [element, ...around(element.parentElement)] : []);
  const faults = [];
  const lines = [];
  const range = new Range();

  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node; (node = texts.nextNode()); ) {
    const [parent, text] = [node.parentElement, node.data.trim()];
    const isShown = parent.checkVisibility({ visibilityProperty: true, opacityProperty: true });
    if (!text || !isShown || parent.closest(unread)) continue;
    const boxes = around(parent).map((element) => [element, getComputedStyle(element)]);
    if (boxes.some(([, style]) => style.clipPath !== "none" || style.opacity < 0.2)) continue;
    // What floats over the page, or scrolls within it, may cover the rest or be out of sight.
    const depth = boxes.findIndex(
      ([, style]) => /fixed|sticky/.test(style.position) || /auto|scroll/.test(style.overflowY));
    const within = depth < 0 ? boxes : boxes.slice(0, depth + 1);
    const layer = parent.closest(".tip, .countdown, .bubble bdi") ?? within.at(-1)[0];

    range.selectNodeContents(node);
    for (const { left, right, top, bottom, height } of range.getClientRects()) {
      // A font's box is taller than its letters.
      const line = { left, right, top: top + height / 4, bottom: bottom - height / 4, text, layer };
      lines.push(line);
      const sticksOut = ([element, style]) => {
        const clips = /hidden|clip/.test(style.overflowY);
        if (!clips && !element.matches("button, .button, .panel, .tile, .step, td, th, li, body"))
          return false;
        const box = element.getBoundingClientRect();
        const isTooTall = line.top < box.top || line.bottom > box.bottom;
        const isTooWide = left < box.left - 1 || right > box.right + 1;
        return box.width && (isTooWide || (isTooTall && (clips || element.matches(".button"))));
      };
      if (within.some(sticksOut)) faults.push(`is cut off or sticks out: ${text}`);
    }
    const prose = node.data.replace(/cards\\.test\\S*/g, (link) => " ".repeat(link.length));
    for (const word of prose.matchAll(/[\\p{sc=Latn}\\p{sc=Cyrl}]{2,}/gu)) {
      range.setStart(node, word.index);
      range.setEnd(node, word.index + word[0].length);
      const tops = [...range.getClientRects()].filter((box) => box.width).map((box) => box.top);
      if (new Set(tops).size > 1) faults.push(`breaks within a word: ${word[0]}`);
    }
  }
  for (const [index, a] of lines.entries()) {
    for (const b of lines.slice(index + 1)) {
      const meet =
        a.left + 1 < b.right && b.left + 1 < a.right && a.top < b.bottom && b.top < a.bottom;
      if (meet && a.layer === b.layer) faults.push(`overlaps: ${a.text} and ${b.text}`);
    }
  }

  const pen = new OffscreenCanvas(1, 1).getContext("2d");
  for (const field of root.querySelectorAll("select, input:placeholder-shown")) {
    const style = getComputedStyle(field);
    // The name that is suggested to a newcomer is random, so a short one stands in for it.
    const hint = field.autocomplete === "nickname" ? "Your name" : field.placeholder;
    const text = field.selectedOptions?.[0]?.text ?? hint ?? "";
    const arrow = field.selectedOptions ? 16 : 0;
    pen.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
    const room = field.clientWidth - 2 * parseFloat(style.paddingLeft) - arrow;
    if (field.clientWidth && pen.measureText(text).width > room + 1) {
      faults.push(`is cut off in its field: ${text}`);
    }
  }
  return faults;
}"""


async def english(page, typed):
    """Text with small Latin letters, other than links and `typed`. Codes and cards are capitals."""
    allowed = re.compile("|".join([r"https?://\S+", r"cards\.test\S*", *typed]))
    texts = await page.evaluate(_ALL_TEXT)
    return [f"is English: {text}" for text in texts if re.search("[a-z]", allowed.sub("", text))]


async def misfits(page):
    too_wide = [f"is too wide: {element}" for element in await page.evaluate(TOO_WIDE)]
    return too_wide + await page.evaluate(_MISFITS)
