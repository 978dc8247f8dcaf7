"""The web app's files, and how they are compressed and cached."""

import gzip
import hashlib
import time
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response

PREFIX = "/static/"
BUILT = "web/built/"
IMMUTABLE = "public, max-age=31536000, immutable"

_CHECKOUT = Path(__file__).parents[3] / "clients"
_IS_CHECKOUT = (_CHECKOUT / "web" / "index.html").exists()
_ROOT = _CHECKOUT if _IS_CHECKOUT else Path(__file__).parents[2] / "tripeaks_assets"
_FOLDERS = ("web", "js/src")
_LOOKS_A_SECOND = 4
_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".png": "image/png",
    ".svg": "image/svg+xml",
}


@dataclass(frozen=True, slots=True)
class Asset:
    body: bytes
    media_type: str

    @property
    def text(self) -> str:
        return self.body.decode()


class WebApp:
    """The files by their path under PREFIX, which mirrors `clients/` so that imports work in both.

    Pages use the bundle if it was built from these very sources, and otherwise the sources.
    """

    def __init__(self, files: dict[str, Asset]) -> None:
        self.files = files
        self.hash = self._digest(files)
        self.sources_hash = self._digest(
            path for path in files if path.endswith((".js", ".css")) and not path.startswith(BUILT)
        )
        """scripts/generate writes it at the top of the bundle."""
        bundle = files.get(f"{BUILT}main.js")
        self.is_bundled = bundle is not None and self.sources_hash.encode() in bundle.body

    def addresses(self) -> dict[str, str]:
        """What index.html leaves open. A hash in an address lets a browser keep the file."""
        if self.is_bundled:
            web, script, styles = f"{PREFIX}{self.hash}/web", "built/main.js", "built/app.css"
        else:
            web, script, styles = f"{PREFIX}web", "main.js", "styles/app.css"
        return {"web": web, "script": f"{web}/{script}", "styles": f"{web}/{styles}"}

    def _digest(self, paths: Iterable[str]) -> str:
        digest = hashlib.sha256()
        for path in sorted(paths):
            # On Windows, git may change the line endings as it checks a file out.
            digest.update(path.encode() + self.files[path].body.replace(b"\r\n", b"\n"))
        return digest.hexdigest()[:16]


def web_app() -> WebApp:
    """An installed app is read once. A checkout is read again when a file has been saved."""
    return _look(int(time.monotonic() * _LOOKS_A_SECOND) if _IS_CHECKOUT else 0)


@lru_cache(maxsize=1)
def _look(_moment: int) -> WebApp:
    paths = (path for folder in _FOLDERS for path in (_ROOT / folder).rglob("[!.]*"))
    served = (path for path in paths if path.suffix in _TYPES and path.parent.name != "test")
    return _read(frozenset((path, path.stat().st_mtime_ns) for path in served))


@lru_cache(maxsize=1)
def _read(versions: frozenset[tuple[Path, int]]) -> WebApp:
    return WebApp(
        {
            path.relative_to(_ROOT).as_posix(): Asset(path.read_bytes(), _TYPES[path.suffix])
            for path, _ in versions
        }
    )


def takes_gzip(request: Request) -> bool:
    return "gzip" in request.headers.get("accept-encoding", "")


def serve(request: Request, asset: Asset, caching: str = "no-cache") -> Response:
    tag, compressed = _prepared(asset.body)
    headers = {
        "ETag": tag,
        "Cache-Control": caching,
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
