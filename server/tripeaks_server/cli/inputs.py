"""What several commands read."""

import codecs
from typing import BinaryIO

import click

from tripeaks_server.games.catalog import GAMES

_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}

game_option = click.option(
    "--game",
    type=click.Choice(list(GAMES), case_sensitive=False),
    default="tri_peaks",
    show_default=True,
)


def name_of(file: BinaryIO) -> str:
    return click.format_filename(getattr(file, "name", "<stdin>"))


def read_text(file: BinaryIO) -> str:
    """A file's text, in whichever encoding Notepad, PowerShell or a spreadsheet saved it."""
    raw = file.read()
    encoding = next(
        (name for mark, name in _BYTE_ORDER_MARKS.items() if raw.startswith(mark)), None
    )
    if encoding is None and b"\0" in raw[:2]:
        encoding = "utf-16-be" if raw.startswith(b"\0") else "utf-16-le"
    for candidate in [encoding] if encoding else ["utf-8-sig", "cp1252"]:
        try:
            text = raw.decode(candidate)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text
    raise click.ClickException(f"{name_of(file)} is not a text file. Save it as plain text.")
