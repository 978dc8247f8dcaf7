"""Each player gets their own language, and only that one."""

import html
import json
import re

import pytest
from playwright.async_api import expect

from tests.browser.languages.reader import Reader, messages_of
from tests.support.browser import CLIMB, PHONE
from tests.support.decks import LADDER_DEAL, LADDER_WIN
from tripeaks_server.gateway import assets, languages

pytestmark = pytest.mark.asyncio(loop_scope="session")

YUKI, LAYLA = "ゆき", "ليلى"


async def reader(visit, locale, tag):
    return Reader(await visit(PHONE, locale=locale), messages_of(tag))


async def runs(reader, direction, *selectors):
    for selector in selectors:
        await expect(reader.page.locator(selector).first).to_have_css("direction", direction)


async def card_places(reader):
    cards = reader.page.locator(".slots .card, .stock, .waste")
    return await cards.evaluate_all("""(cards) => cards.map((card) => Math.sign(Math.round(
      card.getBoundingClientRect().left - cards[0].getBoundingClientRect().left)))""")


async def test_a_japanese_and_an_arabic_player_race_in_one_room(visit, server, table):
    yuki, layla = both = await reader(visit, "ja-JP", "ja"), await reader(visit, "ar-EG", "ar")
    await yuki.page.goto(server.url)
    await yuki.find("textbox", "app.yourName").fill(YUKI)
    await yuki.press("home.raceAFriend")
    link = await yuki.find("textbox", "invite.link").input_value()
    await yuki.visitor.configure(table, deal=LADDER_DEAL, countdown_s=0)
    host = await (await yuki.as_person(table)).join(yuki.visitor.code)

    await layla.page.goto(link)
    await layla.visitor.reaches(YUKI)
    await layla.find("textbox", "app.yourName").fill(LAYLA)
    await layla.press("invitation.join")
    await layla.sees("lobby.title")
    await host.do("add_bot", strength="casual")
    for each, tag in zip(both, ("ja", "ar"), strict=True):
        await expect(each.page.locator("html")).to_have_attribute("lang", tag)
        names = [YUKI, LAYLA, each.messages["names.casual"]]
        await expect(each.page.locator(".seated .name")).to_have_text(names)
    await runs(yuki, "ltr", "h1", ".seated")
    await runs(layla, "rtl", "h1", ".seated")
    await runs(layla, "ltr", ".code", ".link-box input")

    for each in both:
        await each.press("next.ready")
    for each in both:
        await each.shows(".slots .face")
    await runs(layla, "rtl", ".standings")
    await runs(layla, "ltr", ".board", ".face")
    assert await card_places(layla) == await card_places(yuki)
    await expect(layla.page.locator(".gauge dd").filter(has_text=":")).to_have_text(
        re.compile(r"^[0-9]+:[0-9]{2}$")
    )
    await yuki.visitor.press(yuki.page.locator(".stock"))
    for move in LADDER_WIN:
        await layla.visitor.press(layla.page.locator(".slots .card").nth(move["slot"]))
    await layla.sees("race.verdicts.won")
    await yuki.press("race.resign")
    await yuki.press("race.resignQuestion.yes")

    for each in both:
        await expect(each.page.locator(".podium .name").first).to_have_text(LAYLA)
        await each.visitor.sees(YUKI, each.messages["names.casual"])
        await each.sees("results.chart")
    await yuki.visitor.reaches(LAYLA)
    await yuki.sees("analysis.caveat")
    assert "。 " not in await yuki.page.text_content("main")
    await runs(layla, "rtl", ".scores")
    await runs(layla, "ltr", ".chart .x")
    await layla.press("results.replay")
    await runs(layla, "ltr", ".scrubber input", ".readout", ".run .board")


async def test_the_switch_works_in_mid_race_and_is_remembered(visit, server, race):
    bob = await visit(PHONE)
    await race(bob)
    await bob.play(*CLIMB[:2])
    await bob.press("Look and sound")
    await bob.sees("machine-made")
    await bob.find("combobox", "Language").select_option("Deutsch")
    german = Reader(bob, messages_of("de"))
    await expect(german.find("button", "race.resign")).to_be_visible()
    await expect(bob.page.locator(".slots .card:visible")).to_have_count(26)

    await bob.page.goto(server.url)
    await expect(bob.page.locator("html")).to_have_attribute("lang", "de")
    await german.press("preferences.title")
    await german.find("combobox", "preferences.language").select_option("")
    await bob.reaches("Same cards.")


async def test_a_visitor_downloads_one_catalog(visit, server):
    ana, asked = await reader(visit, "pt-PT", "pt-BR"), []
    ana.page.on("request", lambda request: asked.append(request.url))
    await ana.page.goto(server.url)
    await ana.sees("home.raceAFriend")
    assert [url.partition("/locales/")[2] for url in asked if "/locales/" in url] == ["pt-BR.json"]


async def test_one_new_file_adds_a_language_and_english_fills_its_gaps(visit, server, monkeypatch):
    dutch = {"language": {"name": "Nederlands"}, "home": {"playSolo": "Speel alleen", "daily": ""}}
    file = assets.Asset(json.dumps(dutch).encode(), "application/json")
    app = assets.WebApp(assets.web_app().files | {"web/locales/nl.json": file})
    # The file is added in this process only, since other tests are serving the checkout.
    monkeypatch.setattr(languages, "web_app", lambda: app)
    catalog = languages.best_language("nl-BE,en;q=0.5").catalog.body

    ann = await visit()
    await ann.page.route("**/locales/*.json", lambda route: route.fulfill(body=catalog))
    await ann.page.goto(server.url)
    await ann.sees("Speel alleen", "Race a friend", "Daily deal")
    await expect(ann.page.locator("html")).to_have_attribute("lang", "nl")
    await ann.press("Look and sound")
    await ann.find("option", "Nederlands").wait_for(state="attached")


@pytest.mark.parametrize(
    ("wanted", "tag"),
    [("ja", "ja"), ("xx, AR-eg;q=0.8, en;q=0.5", "ar"), ("zh-CN", "zh-Hans"), ("*;,", "en")],
)
async def test_a_links_preview_is_in_the_language_asked_for(table, wanted, tag):
    code = await (await table.person("<Ann>")).create_room(game="golf")
    page = await table.stranger().request("GET", f"/r/{code}", headers={"Accept-Language": wanted})
    messages = messages_of(tag)
    title = messages["preview.room.title"].replace("{{game}}", messages["games.golf.title"])
    title = html.escape(title.replace("{{name}}", "<Ann>"))
    assert f'property="og:title" content="{title}"' in page.text
    assert f'lang="{tag}" dir="{"rtl" if tag == "ar" else "ltr"}"' in page.text
    assert "Accept-Language" in page.headers["vary"]


async def test_the_page_says_so_when_its_catalog_does_not_load(visit, server):
    ann = await reader(visit, "fr", "fr")
    ann.visitor.excuse("Failed to (load|fetch)")
    await ann.page.route("**/locales/*.json", lambda route: route.abort())
    await ann.page.goto(server.url)
    await ann.visitor.sees(ann.messages["page.notLoaded"])
