"""Server addresses, room codes and links, read as people type and paste them."""

import functools
import re
import ssl
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, unquote

import httpx

from tripeaks_client.errors import BadUrl, Refused
from tripeaks_protocol.errors import ErrorCode
from tripeaks_protocol.refusal import quoted
from tripeaks_protocol.text import clean_room_code, is_room_code

_INVITE_PATH = re.compile(
    r"/r/([^/?#]*)(?:/(?:screen|races|table)(?:\.csv)?)?/?(?:[?#].*)?$", re.IGNORECASE
)
_CHALLENGE_PATH = re.compile(r"/c/([\w-]+)[^\w?#]*(?:[?#].*)?$", re.IGNORECASE)
_EVENT_PATH = re.compile(r"/e/([\w-]+)(?:/screen|[/.][\w.]+)?[^\w?#]*(?:[?#].*)?$", re.IGNORECASE)
_OUR_PAGE = re.compile(r"/(?:r|c|e|daily|replay|v1/races|seed)/|/move\b", re.IGNORECASE)
# Text up to a mark that no link of ours holds. Brackets are let through round an IPv6 address.
_UNBROKEN = re.compile(
    r"(?:\[[\da-f:.]+\]|[^\s<>\[\]\"“”«»`|。、\uff0c\uff01\uff1f\uff08\uff09「」])+", re.I
)
_SCHEME = re.compile(r"(?:http|ws)s?://", re.IGNORECASE)
_OPENERS, _CLOSERS = "('‘*_~", ".,;:!?…)'’*_~"
_SCHEMES = {"http": "http", "https": "https", "ws": "http", "wss": "https"}
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_CLOSE_TIMEOUT_S = 1
_LONGEST_SEGMENT = 255


def link_in(text: str) -> str | None:
    """The first link to one of our pages in a message, without the punctuation around it."""
    for word in filter(_OUR_PAGE.search, _UNBROKEN.findall(text)):
        scheme = _SCHEME.search(word)
        link: str = word[scheme.start() :] if scheme else word.lstrip(_OPENERS)
        return link.rstrip(_CLOSERS).replace("&amp;", "&")
    return None


def room_code(text: str) -> str:
    """The code in an invite link, or a code in any case, with spaces or dashes."""
    invite = _INVITE_PATH.search(link_in(text) or "")
    code = clean_room_code(unquote(invite[1]) if invite else text)
    if not code or (not invite and "://" in text):
        raise Refused(ErrorCode.ROOM_NOT_FOUND, f"{quoted(text)} is no room code or invite link")
    # A sentence may name the room, as in "Room K7M2QX."
    return code if invite else next(filter(is_room_code, re.findall(r"\w+", text)), code)


def challenge_id(text: str) -> str:
    """The id in a challenge link, or an id."""
    return _id_in(text, _CHALLENGE_PATH, ErrorCode.CHALLENGE_NOT_FOUND, "challenge")


def event_id(text: str) -> str:
    """The id in an event's link, or an id."""
    return _id_in(text, _EVENT_PATH, ErrorCode.EVENT_NOT_FOUND, "event")


def is_event_link(text: str) -> bool:
    return bool(_EVENT_PATH.search(link_in(text) or ""))


def _id_in(text: str, path: re.Pattern[str], or_else: ErrorCode, kind: str) -> str:
    link = path.search(link_in(text) or "")
    if not text.strip() or (not link and "/" in text):
        raise Refused(or_else, f"{quoted(text)} is no {kind} id or link")
    return (link[1] if link else text.strip()).lower()


def path_segment(text: str) -> str:
    """Text that stays one segment of a path, whatever it holds."""
    if len(text) > _LONGEST_SEGMENT:
        raise Refused(ErrorCode.INVALID_MESSAGE, f"{quoted(text)} is too long for a code or an id")
    return quote(text, safe="", errors="replace").replace(".", "%2E")


@functools.cache
def _shared_ssl_context() -> ssl.SSLContext:
    # Loading the certificates costs far more than all the rest of a client.
    return httpx.create_ssl_context()


def _read_url(text: str) -> httpx.URL:
    typed = link_in(text) or text.strip()
    try:
        url = httpx.URL(typed if "://" in typed else f"http://{typed}")
        url.host.encode("idna")
    except (httpx.InvalidURL, UnicodeError) as error:
        raise BadUrl(f"{quoted(text)} is not a server's address: {error}") from None
    if url.scheme not in _SCHEMES or not url.host or not 0 <= (url.port or 0) < 2**16:
        raise BadUrl(f"{quoted(text)} is not a server's address, such as http://127.0.0.1:8000")
    path = _EVENT_PATH.sub("", _CHALLENGE_PATH.sub("", _INVITE_PATH.sub("", url.path)))
    return url.copy_with(scheme=_SCHEMES[url.scheme], path=path, query=None, fragment=None)


class Address:
    """Where a server is, and the options with which httpx and websockets reach it."""

    def __init__(
        self,
        text: str,
        ssl_context: ssl.SSLContext | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        url = _read_url(text)
        self.url = str(url).rstrip("/")
        self.reached = False
        """Until it has answered once, the address may be wrong: failing to connect is final."""
        self._secure = url.scheme == "https"
        # A proxy from the environment would reach its own loopback, not ours.
        self._use_proxy = url.host not in _LOOPBACK
        self._ssl_context = ssl_context or _shared_ssl_context()
        self.headers = dict(headers or {})

    def describe_failure(self, error: Exception) -> str:
        return f"can't reach {self.url}: {str(error) or type(error).__name__}"

    def http_options(self) -> dict[str, Any]:
        return {"verify": self._ssl_context, "trust_env": self._use_proxy}

    def socket_options(self, code: str, timeout: float) -> dict[str, Any]:
        return {
            "uri": f"ws{self.url.removeprefix('http')}/v1/rooms/{path_segment(code)}/ws",
            "ssl": self._ssl_context if self._secure else None,
            "proxy": self._use_proxy or None,
            "additional_headers": self.headers,
            "compression": "deflate",
            "ping_interval": None,  # The core has a heartbeat, which needs no thread or task.
            "open_timeout": timeout,
            "close_timeout": min(timeout, _CLOSE_TIMEOUT_S),
        }
