"""Text that people type: names, room codes and seeds."""

import string
import unicodedata
from typing import Annotated

import regex
from pydantic import AfterValidator, Field
from pydantic_core import PydanticCustomError

from tripeaks_protocol.errors import ErrorCode
from tripeaks_protocol.reasons import REASONS

MAX_NAME_LENGTH = 24
MAX_TITLE_LENGTH = 60
MAX_SEED_LENGTH = 128
ROOM_CODE_LENGTH = 6
# No look-alikes (0 O, 1 I L, 2 Z, 5 S, 8 B, U V), and too few vowels to spell a word.
ROOM_CODE_ALPHABET = "234679CDFGHJKMNPQRTVWXY"

# Normalising shortens a text by at most this factor. Longer text skips that step, which
# takes quadratic time on a pile of accents.
_MOST_COMPOSED = 4
_LONGEST_TYPED_CODE = 200
# Line breaks, and the embeddings, overrides and isolates that would reorder the text around.
_CONTROL = regex.compile(
    r"[\p{Cc}\p{Cs}\p{Zl}\p{Zp}[\p{Bidi_Control}--\p{bc=L}--\p{bc=R}--\p{bc=AL}]]", regex.V1
)
# No Unicode property marks the last two, which are symbols that are drawn as nothing.
_BLANK = regex.compile(
    r"[\p{Default_Ignorable_Code_Point}\p{Zs}\p{Cf}"
    r"\N{BRAILLE PATTERN BLANK}\N{MUSICAL SYMBOL NULL NOTEHEAD}]"
)
_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


def without_blanks(text: str) -> str:
    """The characters that leave a mark."""
    return _BLANK.sub("", text)


def is_visible(character: str) -> bool:
    """Whether it shows by itself, which an accent does not."""
    return unicodedata.category(character) not in ("Mn", "Me") and not _BLANK.match(character)


def clean_line(text: str, max_length: int) -> str:
    """Normalise one line that others will read, or raise ValueError with the reason."""
    text = _composed(text.strip(), max_length)
    if len(text) > max_length:
        raise _unfit("text_too_long", length=len(text), most=max_length)
    if control := _CONTROL.search(text):
        raise _unfit("control_character", character=f"U+{ord(control[0]):04X}")
    if not any(map(is_visible, text)):
        raise _unfit("nothing_visible")
    return text


def clean_name(text: str) -> str:
    return clean_line(text, MAX_NAME_LENGTH)


def _clean_title(text: str) -> str:
    return clean_line(text, MAX_TITLE_LENGTH)


def clean_room_code(text: str) -> str:
    """Read a room code in any case, with spaces or dashes. The result may still be no room's."""
    if len(text) <= _LONGEST_TYPED_CODE:
        text = unicodedata.normalize("NFKC", text)
    return "".join(character for character in text if character.isalnum()).upper()


def is_room_code(code: str) -> bool:
    return len(code) == ROOM_CODE_LENGTH and all(letter in ROOM_CODE_ALPHABET for letter in code)


def clean_seed(seed: str | int) -> str:
    """The form of a seed that is hashed. Changing this would change deals."""
    text = _composed(str(seed).strip(string.whitespace), MAX_SEED_LENGTH).translate(_ASCII_LOWER)
    if not 1 <= len(text) <= MAX_SEED_LENGTH:
        raise _unfit("seed_length", length=len(text), most=MAX_SEED_LENGTH)
    if any(unicodedata.category(character) == "Cs" for character in text):
        raise ValueError("a seed must be valid Unicode text")
    return text


def _unfit(reason: str, **params: int | str) -> ValueError:
    return PydanticCustomError(reason, REASONS[ErrorCode.INVALID_MESSAGE][reason], params)


def _composed(text: str, max_length: int) -> str:
    """In NFC, unless it would be too long in any form."""
    return text if len(text) > _MOST_COMPOSED * max_length else unicodedata.normalize("NFC", text)


Name = Annotated[
    str,
    AfterValidator(clean_name),
    Field(description=f"1 to {MAX_NAME_LENGTH} characters in any script.", examples=["Ann"]),
]
Title = Annotated[
    str,
    AfterValidator(_clean_title),
    Field(description=f"1 to {MAX_TITLE_LENGTH} characters in any script."),
]
TitleOrBlank = Annotated[str, AfterValidator(lambda text: text.strip() and _clean_title(text))]
