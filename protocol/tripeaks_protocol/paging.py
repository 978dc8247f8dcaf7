"""Lists come a page at a time: ask with `?offset=…&limit=…`."""

from pydantic import Field

from tripeaks_protocol.base import Model

MAX_PAGE_SIZE = 100


class PageQuery(Model):
    """Which part of a list to send."""

    offset: int = Field(default=0, ge=0, le=2**31 - 1)
    """How many to skip."""
    limit: int = Field(default=20, ge=1, le=MAX_PAGE_SIZE)
    """The most to send: up to 100, and 20 by default."""

    def next_offset(self, total: int) -> int | None:
        return self.offset + self.limit if self.offset + self.limit < total else None


class Paged(Model):
    """What every answer with a list in it has."""

    total: int
    """The length of the whole list."""
    next_offset: int | None
    """The `offset` of the next page; null on the last."""
