"""Error codes and close codes."""

from enum import IntEnum, StrEnum


class ErrorCode(StrEnum):
    """Why something was refused. Later releases may add codes, so the wire type is a string."""

    INVALID_MESSAGE = "invalid_message"
    TOO_LARGE = "too_large"
    UNAUTHORIZED = "unauthorized"
    NOT_FOUND = "not_found"
    METHOD_NOT_ALLOWED = "method_not_allowed"
    UPGRADE_REQUIRED = "upgrade_required"
    ROOM_NOT_FOUND = "room_not_found"
    RACE_NOT_FOUND = "race_not_found"
    CHALLENGE_NOT_FOUND = "challenge_not_found"
    EVENT_NOT_FOUND = "event_not_found"
    TRANSFER_NOT_FOUND = "transfer_not_found"
    PLAYER_NOT_FOUND = "player_not_found"
    ROOM_FULL = "room_full"
    ROOM_LOCKED = "room_locked"
    REMOVED = "removed"
    BANNED = "banned"
    NOT_SEATED = "not_seated"
    NOT_HOST = "not_host"
    WRONG_PHASE = "wrong_phase"
    CHAT_OFF = "chat_off"
    NO_RACERS = "no_racers"
    NO_HINT = "no_hint"
    BOARDS_CLOSED = "boards_closed"
    NOT_RACING = "not_racing"
    OUT_OF_ORDER = "out_of_order"
    ILLEGAL_MOVE = "illegal_move"
    RACE_NOT_OVER = "race_not_over"
    DEAL_NOT_OPEN = "deal_not_open"
    CHALLENGE_CLOSED = "challenge_closed"
    EVENT_CLOSED = "event_closed"
    NOT_ELIGIBLE = "not_eligible"
    ATTEMPT_USED = "attempt_used"
    FIXED_BY_CHALLENGE = "fixed_by_challenge"
    NOT_FOR_LOAD_TESTS = "not_for_load_tests"
    NOT_FOR_APPS = "not_for_apps"
    PRIVATE_SERVER = "private_server"
    RATE_LIMITED = "rate_limited"
    UNAVAILABLE = "unavailable"
    INTERNAL = "internal"

    @property
    def retry(self) -> bool:
        """Whether the same command may succeed if it is sent again after a pause."""
        return self in (ErrorCode.RATE_LIMITED, ErrorCode.UNAVAILABLE)

    @property
    def http_status(self) -> int:
        return _HTTP_STATUS.get(self, 409)


_HTTP_STATUS = {
    ErrorCode.UNAUTHORIZED: 401,
    ErrorCode.NOT_HOST: 403,
    ErrorCode.REMOVED: 403,
    ErrorCode.BANNED: 403,
    ErrorCode.BOARDS_CLOSED: 403,
    ErrorCode.DEAL_NOT_OPEN: 403,
    ErrorCode.NOT_FOR_LOAD_TESTS: 403,
    ErrorCode.NOT_FOR_APPS: 403,
    ErrorCode.PRIVATE_SERVER: 403,
    ErrorCode.NOT_ELIGIBLE: 403,
    ErrorCode.NOT_FOUND: 404,
    ErrorCode.EVENT_NOT_FOUND: 404,
    ErrorCode.ROOM_NOT_FOUND: 404,
    ErrorCode.RACE_NOT_FOUND: 404,
    ErrorCode.CHALLENGE_NOT_FOUND: 404,
    ErrorCode.TRANSFER_NOT_FOUND: 404,
    ErrorCode.PLAYER_NOT_FOUND: 404,
    ErrorCode.METHOD_NOT_ALLOWED: 405,
    ErrorCode.TOO_LARGE: 413,
    ErrorCode.INVALID_MESSAGE: 422,
    ErrorCode.UPGRADE_REQUIRED: 426,
    ErrorCode.RATE_LIMITED: 429,
    ErrorCode.INTERNAL: 500,
    ErrorCode.UNAVAILABLE: 503,
}


class CloseCode(IntEnum):
    """Why the server closed a socket. Below 4500: reconnect with back-off. From 4500: don't."""

    NOT_UTF8 = 1007
    TOO_LARGE = 1009
    RESTARTING = 1012
    UNAVAILABLE = 4000
    RATE_LIMITED = 4001
    JOIN_TIMEOUT = 4002

    LEFT = 4500
    UNAUTHORIZED = 4501
    INVALID_JOIN = 4502
    REMOVED = 4503
    ROOM_NOT_FOUND = 4504
    ROOM_FULL = 4505
    ROOM_LOCKED = 4506
    BANNED = 4507
    PRIVATE_SERVER = 4508

    @classmethod
    def after_failed_join(cls, error: ErrorCode) -> "CloseCode":
        if error is ErrorCode.INTERNAL:
            return cls.UNAVAILABLE
        return cls.__members__.get(error.name, cls.INVALID_JOIN)


def is_terminal(close_code: int) -> bool:
    """Whether a client must not reconnect after this close code."""
    return 4500 <= close_code <= 4999
