"""The flags that the load test adds to locust's. The web page shows them too."""

import math
from argparse import ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import TypeVar

import httpx
from locust.argument_parser import LocustArgumentParser
from locust.env import Environment

from tripeaks_loadtest import KEY_VARIABLE
from tripeaks_loadtest.rows import TIMED, Row
from tripeaks_protocol.games import OPTIONS, GameName
from tripeaks_protocol.settings import MAX_PLAYERS

_LOOPBACK = "127.0.0.1"
_KINDS = ("rooms", "class", "quick", "daily", "event")

Name = TypeVar("Name", bound=str)


class Shape(StrEnum):
    STEADY = "steady"
    RAMP = "ramp"
    RECONNECT_STORM = "reconnect-storm"
    EVERYONE_STARTS_AT_ONCE = "everyone-starts-at-once"
    CAPACITY = "capacity"


def _number(kind: type[float], least: float, most: float = math.inf) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not least <= (value := kind(text)) <= most:
            span = f"{least} or more" if most == math.inf else f"from {least} to {most}"
            raise ArgumentTypeError(f"expected {span}, got {text}")
        return value

    return number


def read_thresholds(text: str) -> dict[Row, float]:
    """Reads `move-to-ack=25, join=200ms`."""
    thresholds = {}
    for part in filter(str.strip, text.lower().split(",")):
        name, _, limit = (word.strip() for word in part.partition("="))
        try:
            thresholds[TIMED[name]] = _number(float, 0)(limit.removesuffix("ms"))
        except (KeyError, ValueError):
            why = f"expected ROW=MILLISECONDS, got {part!r}; the rows are {', '.join(TIMED)}"
            raise ArgumentTypeError(why) from None
    return thresholds


def read_mix(text: str) -> dict[str, float]:
    """Reads `quick`, or `rooms=3, class=1`, as each kind of user's weight."""
    return _read_weights(text, "kind", _KINDS)


def read_games(text: str) -> dict[GameName, float]:
    """Reads `golf`, or `tri_peaks=3, golf=1`, as each game's weight."""
    return _read_weights(text.replace("-", "_"), "game", list(OPTIONS))


def _read_weights(text: str, noun: str, names: Sequence[Name]) -> dict[Name, float]:
    weights = {}
    for part in filter(str.strip, text.lower().split(",")):
        name, _, weight = (word.strip() for word in part.partition("="))
        try:
            [known] = (each for each in names if each == name)
            weights[known] = _number(float, 0, 10**6)(weight.removesuffix("%") or "1")
        except ValueError:
            expected = f"expected {noun.upper()} or {noun.upper()}=WEIGHT, got {part!r}"
            raise ArgumentTypeError(f"{expected}; the {noun}s are {', '.join(names)}") from None
    if weights and not any(weights.values()):
        raise ArgumentTypeError(f"expected a weight above 0, got {text!r}")
    return {name: weight for name, weight in weights.items() if weight}


def read_urls(text: str) -> list[str]:
    """Reads `http://one:9100/metrics, two:9100`."""
    urls = []
    for part in filter(None, map(str.strip, text.split(","))):
        try:
            url = httpx.URL(part if "://" in part else f"http://{part}")
            if part.isdecimal() or not url.host or url.scheme not in ("http", "https"):
                raise httpx.InvalidURL(part)
        except httpx.InvalidURL:
            why = f"expected an address like http://127.0.0.1:9100/metrics, got {part!r}"
            raise ArgumentTypeError(why) from None
        urls.append(str(url.copy_with(path="/metrics") if url.path == "/" else url))
    return list(dict.fromkeys(urls))


def _checked_by(read: Callable[[str], object]) -> Callable[[str], str]:
    """Checks an option but keeps it as text: it travels to workers and through the page's form."""

    def text(given: str) -> str:
        read(given)
        return given

    return text


_FLAGS: list[tuple[str, Callable[[str], object], object, str]] = [
    ("--mix", _checked_by(read_mix), "", f"Who comes, like rooms=3,quick=1: {', '.join(_KINDS)}"),
    ("--step-users", _number(int, 1), 100, "Users added at each step of --shape capacity"),
    ("--step-seconds", _number(int, 1), 20, "How long each step is held"),
    ("--step-moves", _number(int, 1), 500, "Fewest moves by which a step is judged"),
    ("--wave-seconds", _number(int, 1), 10, "Time between storms, or between common starts"),
    ("--room-racers", _number(int, 1, MAX_PLAYERS), 4, "Racers in each room"),
    ("--room-spectators", _number(int, 0), 1, "Spectators in each room"),
    ("--games", _checked_by(read_games), "", f"Like tri_peaks=3,golf=1: {', '.join(OPTIONS)}"),
    ("--scorpion-share", _number(float, 0, 1), 0.25, "Triple Scorpion's share, with no --games"),
    ("--moves-per-second", _number(float, 0.01, 1000), 2.0, "Each racer's pace"),
    ("--race-seconds", _number(int, 1, 7200), 30, "A race's time limit"),
    ("--drops-per-minute", _number(float, 0), 0.5, "How often each user's socket is cut"),
    ("--reads-per-minute", _number(float, 0), 2.0, "How often each user reads over REST"),
    ("--stop-after-checks", _number(int, 0), 0, "End once viewers have checked so many results"),
    ("--max-p99", _checked_by(read_thresholds), "", "Milliseconds by row: move-to-ack=25,join=200"),
    ("--max-fail-ratio", _number(float, 0, 1), 0.0, "Share of requests that may fail"),
    ("--min-requests", _number(int, 0), 1, "Fewest successful requests"),
]


def add_to(parser: LocustArgumentParser) -> None:
    # Bind to loopback, since neither the web page nor the master asks who is calling.
    parser.set_defaults(web_host=_LOOPBACK, master_bind_host=_LOOPBACK)
    shapes = [shape.value for shape in Shape]
    parser.add_argument("--shape", choices=shapes, default=shapes[0], help="How the load arrives")
    parser.add_argument(
        "--access-code",
        default="",
        env_var="TRIPEAKS_ACCESS_CODE",
        include_in_web_ui=False,
        help="A private server's",
    )
    parser.add_argument(
        "--load-test-key",
        default="",
        env_var=KEY_VARIABLE,
        include_in_web_ui=False,
        help="The server's, which lifts its per-address limits",
    )
    parser.add_argument(
        "--metrics-url",
        type=_checked_by(read_urls),
        default="",
        env_var="LOCUST_METRICS_URL",
        include_in_web_ui=False,
        help="The server's metrics, for the report's charts. Several gateways' take commas",
    )
    for flag, kind, default, meaning in _FLAGS:
        parser.add_argument(flag, type=kind, default=default, help=meaning)


def games_of(chosen: Namespace) -> dict[GameName, float]:
    """Each game's weight among the rooms, the quick races and the attempts."""
    share = chosen.scorpion_share
    return read_games(chosen.games) or {"triple_scorpion": share, "tri_peaks": 1 - share}


def of(environment: Environment) -> Namespace:
    chosen = environment.parsed_options
    assert isinstance(chosen, Namespace)
    return chosen
