"""Every screen is translated whole, and has room for the languages whose words are longest."""

import re
import string

import pytest

from tests.browser.languages.faults import english, misfits
from tests.browser.languages.reader import messages_of
from tests.browser.languages.tour import NARROW_PHONE, TYPED, Tour

pytestmark = pytest.mark.asyncio(loop_scope="session")

CYRILLIC = "абцдефгхийклмнопщрстувшжыз"
DISGUISE = str.maketrans(string.ascii_letters, CYRILLIC + CYRILLIC.upper())


def disguised(message):
    parts = re.split(r"({{\w+}})", message)
    return "".join(part if part.startswith("{{") else part.translate(DISGUISE) for part in parts)


async def faults_on_the_tour(visitor, messages, table, redis, check):
    """Each fault once, with the first screen that has it."""
    screens = {}

    async def on_screen(name, page):
        for fault in await check(page):
            screens.setdefault(fault, name)

    await Tour(visitor, messages, table, redis, on_screen).walk()
    return "\n".join(f"{name}: {fault}" for fault, name in screens.items())


async def test_no_english_is_left_under_a_pseudo_locale(visit, table, redis):
    messages = {key: disguised(message) for key, message in messages_of("en").items()}
    messages["language.direction"] = "ltr"
    # As Russian, the browser's own dates and units have no Latin letters either.
    catalog = {"language": "ru", "languages": {"ru": "Псевдо"}, "messages": messages}
    ann = await visit(NARROW_PHONE)
    await ann.page.route("**/locales/*.json", lambda route: route.fulfill(json=catalog))
    faults = await faults_on_the_tour(ann, messages, table, redis, lambda p: english(p, TYPED))
    assert not faults, faults


@pytest.mark.parametrize("tag", ["de", "ru"])
async def test_long_words_fit_a_narrow_phone(visit, table, redis, tag):
    ann = await visit(NARROW_PHONE, locale=tag)
    faults = await faults_on_the_tour(ann, messages_of(tag), table, redis, misfits)
    assert not faults, faults


async def test_no_space_follows_a_full_width_stop(visit, table, redis):
    async def gaps(page):
        return re.findall(r".{0,20}[\u3002\uff01\uff1f] ", await page.text_content("body"))

    yuki = await visit(NARROW_PHONE, locale="ja")
    faults = await faults_on_the_tour(yuki, messages_of("ja"), table, redis, gaps)
    assert not faults, faults


async def test_the_checks_can_fail(visit):
    page = (await visit({"viewport": NARROW_PHONE["viewport"]})).page
    await page.set_content("""<title>title</title>
      <img alt="alt"><input aria-label="label" placeholder="placeholder" style="width: 20px">
      <p role="log" style="width: 20px; overflow: hidden">clipped</p>
      <p style="width: 20px; overflow-wrap: anywhere">broken</p>
      <p style="height: 0; margin: 0">under</p><p style="margin: 0">over</p>
      <p style="width: 400px">Ann</p>""")
    left = {fault.removeprefix("is English: ") for fault in await english(page, TYPED)}
    assert left == {"title", "alt", "label", "placeholder", "clipped", "broken", "under", "over"}
    assert set(await misfits(page)) == {
        "is too wide: <html></html>",
        "is cut off or sticks out: clipped",
        "breaks within a word: broken",
        "overlaps: under and over",
        "is cut off in its field: placeholder",
    }
