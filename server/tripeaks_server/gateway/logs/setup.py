"""Turning the log on, once in each process."""

import logging
import re
import sys
from dataclasses import dataclass, field
from urllib.parse import unquote

from tripeaks_server.gateway.logs.formats import JsonFormat, TextFormat

LEVELS = ("debug", "info", "warning", "error")
_PASSWORD = re.compile(r"://[^:/]*:([^/]+)@|[?&]\w*password=([^&]+)")

logger = logging.getLogger("tripeaks")


@dataclass(frozen=True)
class LogSettings:
    level: str
    as_json: bool
    secrets: frozenset[str] = field(default=frozenset(), repr=False)
    """Strings to blank wherever they turn up in the log, such as in an error from Redis."""


def start_logging(settings: LogSettings) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter((JsonFormat if settings.as_json else TextFormat)(settings.secrets))
    # Libraries may log only errors: at lower levels they quote frames, paths and strangers' input.
    logging.basicConfig(handlers=[handler], level=logging.ERROR, force=True)
    logging.getLogger("uvicorn.error").setLevel(logging.ERROR)
    logging.captureWarnings(True)
    logger.setLevel(settings.level.upper())
    sys.excepthook = lambda _, error, __: logger.error("crashed", exc_info=error)


def passwords_in(url: str) -> set[str]:
    """The passwords in a URL, both percent-encoded and decoded."""
    written = {found[1] or found[2] for found in _PASSWORD.finditer(url.strip())}
    return written | set(map(unquote, written))
