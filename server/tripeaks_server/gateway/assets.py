"""The web app's files: read once, compressed once, and revalidated on every use."""

import gzip
import hashlib
import posixpath
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response

PREFIX = "/static/"
FOLDERS = ("web", "js/src")

_CHECKOUT = Path(__file__).parents[3] / "clients"
_INSTALLED = Path(__file__).parents[2] / "tripeaks_assets"
_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".png": "image/png",
    ".svg": "image/svg+xml",
}
_DOC_COMMENT = re.compile(rb"^ */\*\*.*?\*/", re.MULTILINE | re.DOTALL)
_INDENT_AND_COMMENT = {
    ".js": re.compile(rb"^ *(?://.*)?", re.MULTILINE),
    ".css": re.compile(rb"^ *(?:/\*[^*\n]*\*/)?", re.MULTILINE),
}
_STATIC_IMPORT = re.compile(r'^(?:import|export) (?:[^;]*?\bfrom )?"(\.[^"]+)";', re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Asset:
    body: bytes
    media_type: str

    @property
    def text(self) -> str:
        return self.body.decode()


@cache
def assets() -> dict[str, Asset]:
    """By path under PREFIX, which mirrors `clients/` so that relative imports work in both."""
    root = _CHECKOUT if (_CHECKOUT / "web" / "index.html").exists() else _INSTALLED
    return {
        path.relative_to(root).as_posix(): Asset(_read(path), _TYPES[path.suffix])
        for folder in FOLDERS
        for path in (root / folder).rglob("*")
        if path.suffix in _TYPES and path.parent.name != "test"
    }


def _read(path: Path) -> bytes:
    """Comments and indents would be a quarter of the download. Line numbers stay."""
    body = path.read_bytes()
    if path.suffix == ".js":
        body = _DOC_COMMENT.sub(lambda comment: b"\n" * comment[0].count(b"\n"), body)
    unread = _INDENT_AND_COMMENT.get(path.suffix)
    return unread.sub(b"", body) if unread else body


@cache
def modules_under(entry: str) -> list[str]:
    """A module and all that it imports, so that a page can ask for them in one round trip."""
    found = [entry]
    for module in found:
        for relative in _STATIC_IMPORT.findall(assets()[module].text):
            path = posixpath.normpath(posixpath.join(posixpath.dirname(module), relative))
            if path not in found:
                found.append(path)
    return found


def takes_gzip(request: Request) -> bool:
    return "gzip" in request.headers.get("accept-encoding", "")


def serve(request: Request, asset: Asset) -> Response:
    tag, compressed = _prepared(asset.body)
    headers = {
        "ETag": tag,
        "Cache-Control": "no-cache",
        "Vary": "Accept-Encoding",
        "X-Content-Type-Options": "nosniff",
    }
    if tag in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    if takes_gzip(request) and len(compressed) < len(asset.body):
        return Response(compressed, 200, headers | {"Content-Encoding": "gzip"}, asset.media_type)
    return Response(asset.body, 200, headers, asset.media_type)


@cache
def _prepared(body: bytes) -> tuple[str, bytes]:
    return f'W/"{hashlib.sha256(body).hexdigest()[:16]}"', gzip.compress(body, mtime=0)
