"""A record as JSON, or as text for a person."""

import json
import logging
import re
from collections.abc import Iterable
from datetime import UTC, datetime

from tripeaks_server.gateway.logs.failures import safe_traceback

_NOT_DETAILS = {*vars(logging.makeLogRecord({})), "message", "asctime"}
# The safe start of a library's message. The rest may show a callback's arguments, a task's result
# or an exception's message.
_BEFORE_ANY_VALUES = re.compile(r"[^\n(<]*")


class JsonFormat(logging.Formatter):
    def __init__(self, secrets: Iterable[str]) -> None:
        super().__init__()
        self._secrets = sorted(secrets, key=len, reverse=True)

    def format(self, record: logging.LogRecord) -> str:
        return json.dumps(self._fields(record))

    def _fields(self, record: logging.LogRecord) -> dict[str, object]:
        moment = datetime.fromtimestamp(record.created, UTC)
        said = _said_by_us(record) if _is_ours(record) else _said_by_a_library(record)
        if record.exc_info and record.exc_info[1]:
            said["traceback"] = safe_traceback(record.exc_info[1])
        return {
            "time": moment.isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "pid": record.process,
            **{name: self._without_secrets(value) for name, value in said.items()},
        }

    def _without_secrets(self, value: object) -> object:
        if value is None or isinstance(value, int | float):
            return value
        text = str(value)
        for secret in self._secrets:
            text = text.replace(secret, "***")
        return text


class TextFormat(JsonFormat):
    def format(self, record: logging.LogRecord) -> str:
        fields = self._fields(record)
        del fields["time"], fields["pid"]
        level, event = str(fields.pop("level")).upper(), str(fields.pop("event"))
        traceback = fields.pop("traceback", None)
        # repr escapes whatever could start a line or steer a terminal.
        words = [self.formatTime(record), level, event if event.isprintable() else repr(event)]
        line = " ".join([*words, *(f"{name}={value!r}" for name, value in fields.items())])
        return f"{line}\n{traceback}" if traceback else line


def _is_ours(record: logging.LogRecord) -> bool:
    return record.name.partition(".")[0] == "tripeaks"


def _said_by_us(record: logging.LogRecord) -> dict[str, object]:
    details = {name: value for name, value in vars(record).items() if name not in _NOT_DETAILS}
    return {"event": record.getMessage(), **details}


def _said_by_a_library(record: logging.LogRecord) -> dict[str, object]:
    opening = _BEFORE_ANY_VALUES.findall(record.getMessage())[0]
    return {"event": opening.strip(), "library": record.name}
