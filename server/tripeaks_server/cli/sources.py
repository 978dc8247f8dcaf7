"""The text that a command is given: a file, standard input, or a replay's link."""

import re
from typing import Any, BinaryIO

import charset_normalizer
import click

from tripeaks_server.games.decks import is_link, is_web_page, mostly_cards, split_cards

# The encodings that Notepad, PowerShell and spreadsheets save in. A deck is too unlike prose for
# detection to choose well among more.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


class FileOrLink(click.File):
    """Gives an open file, or a link as it was typed."""

    def __init__(self, advice_for_a_word: str) -> None:
        """`advice_for_a_word` is shown when a missing file's name does not look like a path."""
        super().__init__("rb")
        self._advice_for_a_word = advice_for_a_word

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if is_link(value):
            return value.strip()
        try:
            return super().convert(value, param, ctx)
        except click.BadParameter as error:
            is_unreadable = isinstance(error.__context__, PermissionError | IsADirectoryError)
            if not is_unreadable and (advice := self._advice(value)):
                self.fail(f"{error.message}. {advice}", param, ctx)
            raise

    def _advice(self, name: str) -> str | None:
        if re.search(r"^[^/]*[\w\]][.:]\w[^/]*/(.*/)?(replay|v1/races)/", name):
            return "If that is a link, begin it with http:// or https://."
        if mostly_cards(split_cards(name)):
            return "If those are cards, put them in a file, or give them on standard input."
        return None if re.search(r"[/.]", name) else self._advice_for_a_word


def read_source(source: BinaryIO | str) -> tuple[str, str]:
    """Returns the source's name, for messages, and its text."""
    if isinstance(source, str):
        from tripeaks_server.cli import links  # The HTTP client is slow to import.

        name, raw = links.fetch_replay(source)
    else:
        name, raw = click.format_filename(getattr(source, "name", "<stdin>")), source.read()
    decoded = charset_normalizer.from_bytes(raw, cp_isolation=_ENCODINGS).best()
    if decoded is None or "\0" in (text := str(decoded)):
        raise click.ClickException(f"{name} is not a text file. Save it as plain text, in UTF-8.")
    if not text.strip():
        raise click.ClickException(f"{name} is empty")
    if is_web_page(text):
        raise click.ClickException(
            f"{name} is a web page. For a replay, give its link, or the JSON from /v1/races/ID."
        )
    return name, text
