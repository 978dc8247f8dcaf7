"""Addresses, codes and links as people type them."""

import pytest

from tripeaks_client import BadUrl, Client, Refused
from tripeaks_client.address import room_code


@pytest.mark.parametrize(
    "typed",
    [
        "K7M2QX",
        " k7m-2qx\n",
        "K7M 2QX",
        "https://cards.example/r/K7M2QX",
        " cards.example/play/r/k7m%202qx/?from=chat#top ",
        "<https://cards.example/r/K7M2QX>.",
    ],
)
def test_a_room_is_named_by_its_code_or_its_link(typed):
    assert room_code(typed) == "K7M2QX"


@pytest.mark.parametrize("typed", ["", " - ", "https://cards.example", "https://cards.example/r/"])
def test_text_with_no_code_in_it_is_refused(typed):
    with pytest.raises(Refused, match="no room code or invite link"):
        room_code(typed)


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("localhost:8000", "http://localhost:8000"),
        (" HTTP://Localhost:8000/ ", "http://localhost:8000"),
        ("[::1]:8000", "http://[::1]:8000"),
        ("cards.example/play/", "http://cards.example/play"),
        ("https://cards.example/play/r/K7M2QX/table", "https://cards.example/play"),
        ("wss://cards.example", "https://cards.example"),
        ("https://cards.example/play/r/K7M2QX?from=chat", "https://cards.example/play"),
    ],
)
def test_a_server_is_named_by_its_address_or_an_invite_link(typed, url):
    assert Client(typed).url == url


@pytest.mark.parametrize(
    "typed", ["", "http://", "redis://localhost", "localhost:port", "localhost:99999", "a..b"]
)
def test_what_is_no_address_is_refused(typed):
    with pytest.raises(BadUrl, match="not a server's address"):
        Client(typed)
