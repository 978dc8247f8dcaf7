"""The tunnel's current address, which the parent process sets and every worker reads."""

import ctypes
import multiprocessing

_ROOM_BYTES = 256


class TunnelAddress:
    """A C string in shared memory. It has no lock, since a killed worker could leave one held."""

    def __init__(self) -> None:
        self._text = multiprocessing.RawArray(ctypes.c_char, _ROOM_BYTES)

    def get(self) -> str | None:
        """None while there is no tunnel."""
        return ctypes.string_at(self._text).decode() or None

    def set(self, url: str) -> None:
        # Written backwards, the string is empty until it is whole, so no reader sees half of it.
        self.clear()
        for place, byte in reversed(list(enumerate(url.encode() + b"\0"))):
            self._text[place] = bytes([byte])

    def clear(self) -> None:
        self._text[0] = b"\0"
