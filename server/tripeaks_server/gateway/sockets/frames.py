"""The little of RFC 6455, section 5.2, and of RFC 7692, that every frame passes through."""

import zlib
from functools import lru_cache
from struct import Struct

PING, PONG = 0x89, 0x8A
FINAL_TEXT = 0x81
FINAL_DEFLATED_TEXT = 0xC1

_MASKED = 0x80
_LONGER, _LONGEST = 126, 127
_MASK_BYTES = 4
_END_OF_FLUSH = b"\x00\x00\xff\xff"
_FRAMES_REMEMBERED = 16
_HEAD, _LONGER_HEAD, _LONGEST_HEAD = (Struct(form).pack for form in ("!BB", "!BBH", "!BBQ"))


class BadFrame(Exception):
    """Its head shows that it is not masked, or too large."""


def server_frame(kind: int, payload: bytes) -> bytes:
    """`kind` is its first byte. A server's frames are not masked."""
    size = len(payload)
    if size < _LONGER:
        return _HEAD(kind, size) + payload
    if size < 65_536:
        return _LONGER_HEAD(kind, _LONGER, size) + payload
    return _LONGEST_HEAD(kind, _LONGEST, size) + payload


@lru_cache(maxsize=_FRAMES_REMEMBERED)
def large_frame(text: str, window_bits: int) -> bytes:
    """Is made once for all of its readers, so any compression takes no context over."""
    if not window_bits:
        return server_frame(FINAL_TEXT, text.encode())
    deflater = zlib.compressobj(wbits=-window_bits)
    payload = deflater.compress(text.encode()) + deflater.flush(zlib.Z_SYNC_FLUSH)
    return server_frame(FINAL_DEFLATED_TEXT, payload.removesuffix(_END_OF_FLUSH))


def inflated(payload: bytes, under: int) -> bytes | None:
    """A message that was compressed by itself. None if it is damaged, or not `under` that size."""
    try:
        message = zlib.decompressobj(-zlib.MAX_WBITS).decompress(payload + _END_OF_FLUSH, under)
    except zlib.error:
        return None
    return message if len(message) < under else None


def payload_span(data: bytes, start: int, most: int) -> tuple[int, int] | None:
    """Where the payload of the client's frame at `start` lies, or None if it is not all there.

    Its mask is the four bytes before. Raises BadFrame for a payload of over `most` bytes.
    """
    first = start + 2
    if len(data) < first:
        return None
    size = data[start + 1] - _MASKED
    if size >= _LONGER:
        length_end = first + (2 if size == _LONGER else 8)
        if len(data) < length_end:
            return None
        size, first = int.from_bytes(data[first:length_end]), length_end
    if not 0 <= size <= most:
        raise BadFrame
    first += _MASK_BYTES
    return (first, first + size) if first + size <= len(data) else None
