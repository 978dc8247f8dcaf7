"""Chat and the server's description, in the SDK."""

import pytest

from tests.client.bench import Bench
from tripeaks_client import Refused, Retrying
from tripeaks_client.state import MOST_CHAT_LINES
from tripeaks_protocol.commands import Say


def test_a_line_reaches_those_who_are_there_and_those_who_come_later(new_client, server):
    ann = new_client(server.url, "Ann")
    seat = ann.join(ann.create_room().code)
    seat.say("  good   luck ")
    heard = seat.wait_until(lambda: seat.chat, timeout=10)
    assert [(line.name, line.text) for line in heard] == [("Ann", "good luck")]
    assert new_client(server.url).spectate(seat.room.code).chat == heard


def test_the_chat_is_bounded_in_order_and_without_repeats():
    bench = Bench()
    bench.join()
    for number in [*range(1, 120), 121, 120, 121]:
        line = {"number": number, "said_at": 0, "player": "bo", "name": "Bo", "text": "hi"}
        bench.hear("chat", line=line)
    assert [line.number for line in bench.core.state.chat] == [*range(122 - MOST_CHAT_LINES, 122)]


def test_a_rate_limited_line_fails_at_once_and_the_next_move_goes():
    bench = Bench()
    bench.join()
    said = bench.core.submit(Say(text="hi"))
    bench.draw()
    bench.refuse(*bench.sent(), "rate_limited")
    with pytest.raises(Refused, match="rate_limited"):
        said.result(0)
    assert [command["type"] for command in bench.sent()] == ["move"]
    assert not bench.heard(Retrying)


def test_the_server_tells_its_public_address(new_client, launch, redis):
    gateway = launch("--redis-url", redis.url, "--public-url", "https://cards.example")
    assert new_client(gateway.url).get_server().public_url == "https://cards.example"
