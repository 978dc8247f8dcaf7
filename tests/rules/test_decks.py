import pytest

from tripeaks_server.games.cards import PACK
from tripeaks_server.games.decks import DeckError, read_deck

CLEAN = " ".join(PACK)
SYMBOLS = CLEAN.replace("T", "10").translate(str.maketrans("CDHS", "♣♦♥♠"))


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.lower(),
        SYMBOLS,
        SYMBOLS.replace("♦", "♦\ufe0f").replace("♥", " ♡"),
        "\ufeff" + CLEAN.replace(" ", ",\r\n"),
        CLEAN.replace(" ", "\u00a0;\t\u3000\u200b"),
        f"# AS was lucky\n{CLEAN} # the end",
        str(list(PACK)),
        CLEAN.replace("A", "Ａ"),
    ],
)
def test_a_deck_is_read_as_people_type_it(text):
    assert read_deck(text) == PACK


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace(" QS", ""), "51 cards: QS is missing"),
        (CLEAN.replace("8H", "7H"), "7H appears twice; 8H is missing"),
        (CLEAN + " 7H", "53 cards: 7H appears twice"),
        (CLEAN.replace("QC", "1X"), "card 12, '1X', is not a card"),
        ("AC 2C", "2 cards: 3C, 4C, 5C, 6C and 46 more are missing"),
        ("# nothing", "no cards found; a deck has 52"),
        ("\x1b[2J", "card 1, '\\x1b', is not a card"),
    ],
)
def test_a_wrong_deck_names_the_cause(text, message):
    with pytest.raises(DeckError) as error:
        read_deck(text)
    assert str(error.value) == message
