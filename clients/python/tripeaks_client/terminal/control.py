"""The entries of the key bar, and the questions that stand in for it."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Control:
    """An entry of the key bar. With no `act`, its key goes on to the board."""

    key: str
    cap: str
    label: str
    act: Callable[[], object] | None = None


@dataclass(frozen=True)
class Question:
    text: str
    answers: list[Control]


def letter(key: str, label: str, act: Callable[[], object]) -> Control:
    return Control(key, key.upper(), label, act)


NO = letter("n", "No", lambda: None)
CANCEL = Control("escape", "Esc", "Cancel", lambda: None)
