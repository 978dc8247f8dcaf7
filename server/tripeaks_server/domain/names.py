"""Keeping the names in a room apart."""

import itertools
import unicodedata
from collections.abc import Iterable

from tripeaks_protocol.text import MAX_NAME_LENGTH, is_visible

DELETED_NAME = "Former player"

# Cyrillic and Greek letters that are drawn like Latin ones, and I, l and 1.
_LOOK_ALIKES = str.maketrans(
    "АВЕКМНОРСТХУЅІЈаеорсухѕіјһԁΑΒΕΖΗΙΚΜΝΟΡΤΥΧον",
    "ABEKMHOPCTXYSIJaeopcyxsijhdABEZHIKMNOPTYXov",
)
_SAME_STROKES = str.maketrans("i10", "llo")


def distinct(name: str, taken: Iterable[str]) -> str:
    """The name, with a suffix if it looks like one that is taken."""
    looks = {_look(other) for other in taken}
    suffixes = itertools.chain([""], (f" ({number})" for number in itertools.count(2)))
    candidates = (name[: MAX_NAME_LENGTH - len(suffix)].rstrip() + suffix for suffix in suffixes)
    return next(candidate for candidate in candidates if _look(candidate) not in looks)


def _look(name: str) -> str:
    drawn = "".join(filter(_leaves_a_mark, unicodedata.normalize("NFKC", name)))
    return drawn.translate(_LOOK_ALIKES).casefold().translate(_SAME_STROKES)


def _leaves_a_mark(character: str) -> bool:
    if unicodedata.category(character) != "Mn":
        return is_visible(character)
    # Vowel signs tell names apart; variation selectors and the grapheme joiner do not.
    name = unicodedata.name(character, "")
    return "VARIATION SELECTOR" not in name and "JOINER" not in name
