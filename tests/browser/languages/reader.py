"""A visitor in any language, who finds what is on a page by its key in the catalog."""

import re

from playwright.async_api import expect

from tripeaks_server.gateway.languages import best_language

# As the app follows a link, which costs far less than loading it again.
_GO = """(path) => {
  document.querySelector(".stage").replaceChildren();
  history.pushState(history.state, "", path);
  dispatchEvent(new PopStateEvent("popstate"));
}"""


def messages_of(tag):
    language = best_language(tag)
    assert language.tag == tag, f"there is no clients/web/locales/{tag}.json"
    return language.messages


class Reader:
    def __init__(self, visitor, messages):
        self.visitor, self.page, self.messages = visitor, visitor.page, messages

    def words(self, key):
        """A pattern for the message, whatever fills its placeholders."""
        parts = re.split(r"{{\w+}}", " ".join(self.messages[key].split()))
        pattern = ".*".join(map(re.escape, parts)).replace("\\ ", r"\s+")
        return re.compile(f"^{pattern}$")

    def find(self, role, key):
        return self.page.get_by_role(role, name=self.words(key))

    async def press(self, key):
        await self.visitor.press(self.find("button", key).or_(self.find("link", key)).last)

    async def sees(self, key):
        await self.visitor.sees(self.words(key))

    async def shows(self, selector):
        await expect(self.page.locator(selector).filter(visible=True).first).to_be_visible()

    async def go(self, path):
        await self.page.evaluate(_GO, path)

    async def as_person(self, table):
        """This browser's player, for what is quicker through the API."""
        person = table.stranger()
        person.id, person.token = [await self.visitor.stored(name) for name in ("id", "token")]
        return person
