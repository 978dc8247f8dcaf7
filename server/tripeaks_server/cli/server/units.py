"""Lengths of time and amounts of memory, as people type them on the command line."""

import re

import click
from pydantic import ByteSize, TypeAdapter

_UNIT_MS = {"s": 1000, "m": 60_000, "h": 3_600_000, "d": 86_400_000}
_FORM = re.compile(
    r"([0-9]{1,5}(?:\.[0-9]+)?)\s*(s|secs?|seconds?|m|mins?|minutes?|h|hours?|d|days?)", re.I
)
_LEAST_BYTES = 16 * 10**6
_MOST_BYTES = 2**63 - 1


def duration(typed: str) -> int:
    """Reads "90s", "12h" or "30 days" as milliseconds."""
    form = _FORM.fullmatch(typed.strip())
    ms = round(float(form[1]) * _UNIT_MS[form[2][0].lower()]) if form else 0
    if ms < _UNIT_MS["s"]:
        why = f"expected a second or more, like 90s, 15m, 12h or 30d; got {typed!r}"
        raise click.BadParameter(why)
    return ms


def size(typed: str) -> int:
    """Reads "500mb" or "2 GiB" as bytes."""
    try:
        count = int(TypeAdapter(ByteSize).validate_python(typed.strip()))
    except (OverflowError, ValueError):
        count = 0
    # Only the start of "20,5gb" would be read.
    if "," in typed or not _LEAST_BYTES <= count <= _MOST_BYTES:
        raise click.BadParameter(f"expected 16mb or more, like 500mb or 2gb; got {typed!r}")
    return count
