"""The web app's languages. Each is one catalog in `web/locales/`, which link previews use too."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from tripeaks_server.gateway.assets import Asset, WebApp, web_app

CATALOG_PATH = re.compile(r"web/locales/(?P<tag>[\w-]+)\.json")
_ENGLISH = "en"
_MOST_CHOICES = 20


@dataclass(frozen=True)
class Language:
    tag: str
    messages: dict[str, str]
    """By dotted key, with English wherever this language has no message."""
    names: dict[str, str]
    """Every language's name for itself, by tag."""

    def say(self, key: str, **values: str) -> str:
        return re.sub(r"{{(\w+)}}", lambda found: values[found[1]], self.messages[key])

    @cached_property
    def catalog(self) -> Asset:
        whole = {"language": self.tag, "languages": self.names, "messages": self.messages}
        text = json.dumps(whole, ensure_ascii=False, separators=(",", ":"))
        return Asset(text.encode(), "application/json")


def best_language(wanted: str) -> Language:
    """The first language of an `Accept-Language` that we have, in its own variant or another.

    Browsers list the best first, so the weights are not needed.
    """
    languages = _languages(web_app())
    for choice in wanted.lower().split(",")[:_MOST_CHOICES]:
        tag = choice.partition(";")[0].strip()
        akin = (each for each in languages if each.split("-")[0] == tag.split("-")[0])
        if found := tag if tag in languages else next(akin, None):
            return languages[found]
    return languages[_ENGLISH]


@lru_cache(maxsize=1)
def _languages(app: WebApp) -> dict[str, Language]:
    catalogs = {
        found["tag"]: dict(_flattened(json.loads(asset.body)))
        for path, asset in sorted(app.files.items())
        if (found := CATALOG_PATH.fullmatch(path))
    }
    names = {tag: messages.get("language.name", tag) for tag, messages in catalogs.items()}
    return {
        tag.lower(): Language(tag, catalogs[_ENGLISH] | messages, names)
        for tag, messages in catalogs.items()
    }


def _flattened(group: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, value in group.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        elif value:
            # Weblate leaves a message empty until somebody translates it.
            yield prefix + name, value
