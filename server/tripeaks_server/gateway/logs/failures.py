"""Tracebacks that are safe to keep.

An exception's message may quote anything: a token, a deck, a whole frame. So a traceback here has
each exception's type and place, and never its message.
"""

import os
import traceback
from collections.abc import Iterator

from pydantic import ValidationError


def safe_traceback(error: BaseException) -> str:
    return "".join(_parts(error, set())).rstrip()


def _parts(error: BaseException, seen: set[int]) -> Iterator[str]:
    seen.add(id(error))
    for earlier in _led_to(error):
        if id(earlier) not in seen:
            yield from _parts(earlier, seen)
            yield "\nThat led to:\n\n"
    yield "Traceback (most recent call last):\n"
    yield from traceback.format_tb(error.__traceback__)
    yield f"{type(error).__name__}{_kind(error)}\n"


def _led_to(error: BaseException) -> Iterator[BaseException]:
    if cause := error.__cause__ or (None if error.__suppress_context__ else error.__context__):
        yield cause
    if isinstance(error, BaseExceptionGroup):
        yield from error.exceptions


def _kind(error: BaseException) -> str:
    """Detail to follow an exception's type, in words that can't have come from input."""
    if isinstance(error, ValidationError):
        kinds = sorted({detail["type"] for detail in error.errors()})
        return f": {error.title}: {', '.join(kinds)}"
    if isinstance(error, OSError) and isinstance(error.errno, int):
        return f": {os.strerror(error.errno)}"
    return ""
