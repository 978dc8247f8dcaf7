"""The little of RFC 6455, section 5.2, and of RFC 7692, that every frame passes through."""

import zlib
from functools import lru_cache

FINAL_TEXT = 0x81

_FINAL_DEFLATED_TEXT = 0xC1
_MASKED = 0x80
_LONGER, _LONGEST = 126, 127
_MASK_BYTES = 4
_END_OF_FLUSH = b"\x00\x00\xff\xff"
_FRAMES_REMEMBERED = 16


class BadFrame(Exception):
    """Its head shows that it is not masked, or too large."""


def text_frame(text: str) -> bytes:
    """As a server sends it: final, and not masked."""
    return _frame(FINAL_TEXT, text.encode())


@lru_cache(maxsize=_FRAMES_REMEMBERED)
def deflated_frame(text: str, window_bits: int) -> bytes:
    """It is compressed by itself, with no context taken over, so once for all of its readers."""
    deflater = zlib.compressobj(wbits=-window_bits)
    payload = deflater.compress(text.encode()) + deflater.flush(zlib.Z_SYNC_FLUSH)
    return _frame(_FINAL_DEFLATED_TEXT, payload.removesuffix(_END_OF_FLUSH))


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


def _frame(kind: int, payload: bytes) -> bytes:
    size = len(payload)
    if size < _LONGER:
        return b"%c%c%b" % (kind, size, payload)
    if size < 65_536:
        return b"%c%c%b%b" % (kind, _LONGER, size.to_bytes(2), payload)
    return b"%c%c%b%b" % (kind, _LONGEST, size.to_bytes(8), payload)
