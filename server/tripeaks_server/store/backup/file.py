"""The backup file: gzipped lines of JSON, with a head, a line for each piece, and a tail.

It is a stored format, which docs/operations.md describes and tests/backup_1 holds.
"""

import gzip
import math
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import BinaryIO, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from tripeaks_server.store.formats import FORMAT

VERSION = 1
PREFIX = "tp1:{"
OUR_KEY = re.compile(r"tp1:\{[^}]+\}:")
MOST_MEMBERS = 2000
"""The most members in one piece, since a script can pass only 8,000 arguments to a command."""

Type = Literal["none", "string", "hash", "list", "set", "zset"]

_OPENING = b'{"tripeaks_backup":'
_CLOSING = b'{"pieces":'
_GZIP = b"\x1f\x8b"
_SNAPSHOTS = (b"REDIS", b"VALKEY")
_LONGEST_LINE = 2**26
# Higher levels take twice the time, to save a tenth of the space.
_COMPRESSION = 3


class BadFile(Exception):
    """The message is shown after the file's name, as in "games.gz is empty"."""


class Piece(BaseModel):
    """All of a key, or part of a big one. It replaces the key, unless it `continues` it."""

    model_config = ConfigDict(strict=True, frozen=True, extra="forbid")

    key: str
    type: Type
    """A key that has gone is "none"."""
    items: list[str] = Field(max_length=2 * MOST_MEMBERS)
    """In a hash each field is followed by its value, and in a zset each member by its score."""
    expires_at: int | None = Field(None, ge=0, lt=2**63)
    continues: bool = False

    @property
    def size(self) -> int:
        return len(self.key) + sum(map(len, self.items))

    @model_validator(mode="after")
    def _can_be_written(self) -> Self:
        count = len(self.items)
        fits = {"none": count == 0, "string": count == 1, "hash": count % 2 == 0}
        if self.type == "zset":
            fits["zset"] = count % 2 == 0 and not any(map(math.isnan, map(float, self.items[1::2])))
        if not (OUR_KEY.match(self.key) and fits.get(self.type, True)):
            raise ValueError("this is not one of our keys")
        return self


class _Versioned(BaseModel):
    tripeaks_backup: int


class Head(_Versioned):
    made_at: int = Field(ge=0, lt=10**14)
    data_format: int = Field(ge=1)


class _Tail(BaseModel):
    pieces: int


class Writer:
    def __init__(self, packed: gzip.GzipFile) -> None:
        self._packed = packed
        self.pieces = 0

    def add(self, pieces: Iterable[Piece]) -> None:
        lines = list(map(_line, pieces))
        self._packed.write(b"".join(lines))
        self.pieces += len(lines)


@contextmanager
def writing(file: BinaryIO, made_at: int, data_format: int) -> Iterator[Writer]:
    """The file gets its tail, without which it is refused, only if the block succeeds."""
    with gzip.GzipFile("", "wb", _COMPRESSION, file, mtime=0) as packed:
        packed.write(_line(Head(tripeaks_backup=VERSION, made_at=made_at, data_format=data_format)))
        writer = Writer(packed)
        yield writer
        packed.write(_line(_Tail(pieces=writer.pieces)))


def is_backup(file: BinaryIO) -> bool:
    """Whether the file begins like a backup, of this version or any other."""
    try:
        with _unpacking(file) as packed:
            return packed.read(len(_OPENING)) == _OPENING
    except BadFile:
        return False


class Backup:
    """A file that has been read to its end and found whole. Otherwise this raises BadFile."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        with _unpacking(file) as packed:
            self.head = _read_head(packed)
        self.size = sum(piece.size for piece in self.pieces())

    def pieces(self) -> Iterator[Piece]:
        return read_pieces(self._file)


def read_pieces(file: BinaryIO) -> Iterator[Piece]:
    """Yields pieces as it reads them, so it may raise BadFile after yielding good ones."""
    with _unpacking(file) as packed:
        _read_head(packed)
        count = 0
        while not (line := packed.readline(_LONGEST_LINE)).startswith(_CLOSING):
            if not line:
                raise EOFError
            yield Piece.model_validate_json(line)
            count += 1
        # Reading past the end is what has gzip compare its checksum.
        if packed.read(1) or _Tail.model_validate_json(line).pieces != count:
            raise BadFile("is damaged: lines have been added or lost")


def _line(model: BaseModel) -> bytes:
    return model.model_dump_json(exclude_defaults=True).encode() + b"\n"


@contextmanager
def _unpacking(file: BinaryIO) -> Iterator[gzip.GzipFile]:
    file.seek(0)
    if not (start := file.read(len(_OPENING))).startswith(_GZIP):
        raise _something_else(start)
    file.seek(0)
    try:
        with gzip.GzipFile(fileobj=file, mode="rb") as packed:
            yield packed
    except EOFError:
        raise BadFile("is cut short, as by an unfinished copy") from None
    except (gzip.BadGzipFile, zlib.error, ValidationError):
        raise BadFile("is damaged: it is not as it was written") from None


def _read_head(packed: gzip.GzipFile) -> Head:
    if (start := packed.read(len(_OPENING))) != _OPENING:
        raise _something_else(start)
    line = start + packed.readline(_LONGEST_LINE)
    if (version := _Versioned.model_validate_json(line).tripeaks_backup) > VERSION:
        raise _too_new(f"is a backup of version {version}", VERSION)
    head = Head.model_validate_json(line)
    if head.data_format > FORMAT:
        raise _too_new(f"holds data in format {head.data_format}", FORMAT)
    return head


def _too_new(what: str, newest: int) -> BadFile:
    return BadFile(
        f"{what}, from a newer release; this one reads up to {newest}. Upgrade Tri Peaks Challenge"
    )


def _something_else(start: bytes) -> BadFile:
    if not start:
        return BadFile("is empty")
    if start.startswith(_SNAPSHOTS):
        return BadFile(
            "is a snapshot of Redis's own (.rdb), which only Redis can load. "
            'See "Restoring an .rdb" in docs/operations.md'
        )
    if start == _OPENING:
        return BadFile("has been unpacked, and so has lost its checksum. Use the original")
    return BadFile("is not a Tri Peaks backup")
