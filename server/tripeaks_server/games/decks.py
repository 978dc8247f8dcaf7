"""Reading a deck as people type or paste it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from tripeaks_protocol.refusal import quoted
from tripeaks_server.games.cards import PACK, RANK, Card, Deck

_COMMENT = re.compile(r"#.*")
_SUIT_SYMBOLS = str.maketrans("♣♧♦♢♥♡♠♤", "CCDDHHSS")
_SPACE_BEFORE_SYMBOL = re.compile(r" +(?=[♣♧♦♢♥♡♠♤])")
_EMOJI_SELECTORS = re.compile("[\ufe0e\ufe0f]")
# Quotes and brackets come along when a deck is copied from code or a spreadsheet.
_SEPARATORS = re.compile(r"[\s,;、|\"'“”‘’\[\]\ufeff\u180e\u200b-\u200f\u2060]+")
_MOST_CARDS_NAMED = 4


class DeckError(ValueError):
    """The text is not a deck; the message says why."""


def read_deck(text: str, packs: int = 1) -> Deck:
    return check_deck(split_cards(text), packs)


def split_cards(text: str) -> list[str]:
    """The words of `text`: each card in canonical form, and anything else as it was typed."""
    lines = unicodedata.normalize("NFKC", text).splitlines()
    text = " ".join(_COMMENT.sub("", line) for line in lines)
    text = _SPACE_BEFORE_SYMBOL.sub("", _EMOJI_SELECTORS.sub("", text))
    return [_canonical(word) for word in _SEPARATORS.split(text) if word]


def check_deck(cards: Sequence[str], packs: int = 1) -> Deck:
    for number, card in enumerate(cards, start=1):
        if card not in RANK:
            raise DeckError(f"card {number}, {quoted(card)}, is not a card")
    if not cards:
        raise DeckError(f"no cards found; a deck has {len(PACK) * packs}")
    counts = Counter(cards)
    faults = []
    if surplus := [card for card in PACK if counts[card] > packs]:
        faults.append(_surplus(surplus, counts))
    if missing := [card for card in PACK for _ in range(packs - counts[card])]:
        faults.append(f"{_listed(missing)} {'is' if len(missing) == 1 else 'are'} missing")
    if faults:
        size = "" if len(cards) == len(PACK) * packs else f"{len(cards)} cards: "
        raise DeckError(size + "; ".join(faults))
    return tuple(cards)


def _canonical(word: str) -> str:
    card = word.translate(_SUIT_SYMBOLS).upper().replace("10", "T")
    return card if card in RANK else word


def _surplus(cards: list[Card], counts: Counter[str]) -> str:
    if len(cards) > 1:
        return f"{_listed(cards)} appear too often"
    count = counts[cards[0]]
    return f"{cards[0]} appears {'twice' if count == 2 else f'{count} times'}"


def _listed(cards: list[Card]) -> str:
    more = len(cards) - _MOST_CARDS_NAMED
    return ", ".join(cards[:_MOST_CARDS_NAMED]) + (f" and {more} more" if more > 0 else "")
