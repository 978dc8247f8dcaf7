"""Pictures of every screen in one language, for whoever reviews it. docs/languages.md says how.

It runs only when it is named, and prints what does not fit.
"""

import base64
import re
from pathlib import Path

import pytest

from tests.browser.languages.faults import misfits
from tests.browser.languages.reader import messages_of
from tests.browser.languages.tour import NARROW_PHONE, Tour

pytestmark = pytest.mark.asyncio(loop_scope="session")

_SHEET = """<style>
  body { margin: 8px; font: bold 16px sans-serif; background: #ccc; }
  main { display: flex; flex-flow: column wrap; gap: 8px; align-content: start; }
  main { width: max-content; height: 1500px; }
  figure { margin: 0; width: 320px; }
  img { width: 100%; max-height: 1470px; object-fit: cover; object-position: top; }
</style><main>"""


@pytest.fixture
def folder(pytestconfig):
    folder = Path(pytestconfig.getoption("screenshots"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


async def test_take_screenshots(visit, table, redis, pytestconfig, folder):
    tag, figures = pytestconfig.getoption("language"), []

    async def on_screen(name, page):
        name = f"{len(figures) + 1:02}-{re.sub(r'[^a-z]+', '-', name)}"
        for fault in dict.fromkeys(await misfits(page)):
            print(f"{name}: {fault}")
        # A window as tall as its content has no bar or dialog's edge in front of the text.
        usual = page.viewport_size
        more = await page.evaluate("""() => {
          const scroller = document.querySelector("dialog[open]") ?? document.documentElement;
          return scroller.scrollHeight - scroller.clientHeight;
        }""")
        await page.set_viewport_size(usual | {"height": usual["height"] + more})
        picture = await page.screenshot(path=folder / f"{name}.png")
        await page.set_viewport_size(usual)
        source = f"data:image/png;base64,{base64.b64encode(picture).decode()}"
        figures.append(f'<figure>{name}<img src="{source}"></figure>')

    ann = await visit(NARROW_PHONE, locale=tag)
    await Tour(ann, messages_of(tag), table, redis, on_screen).walk()
    sheet = (await visit()).page
    for number, first in enumerate(range(0, len(figures), 8), 1):
        await sheet.set_content(_SHEET + "".join(figures[first : first + 8]))
        await sheet.screenshot(path=folder / f"sheet-{number:02}.png", full_page=True)
