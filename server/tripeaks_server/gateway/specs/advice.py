"""The cause and remedy of each error code and close code, for `/docs`."""

from typing import NamedTuple

from tripeaks_protocol.errors import CloseCode, ErrorCode


class Advice(NamedTuple):
    """Plain text, with code between backticks."""

    cause: str
    remedy: str


_NEW_LINK = "ask for a new link"
_RESEND = "pause, then resend"
_FROM_BOARD = "go on from the `board` in the error"
_DROP_FRAME = "reconnect, and don't resend that frame"

ERROR_ADVICE: dict[ErrorCode, Advice] = {
    ErrorCode.INVALID_MESSAGE: Advice(
        "a wrong field, type, name or deck, or a blocked word", "mend what the message names"
    ),
    ErrorCode.TOO_LARGE: Advice("a body over 16 KB", "send less"),
    ErrorCode.UNAUTHORIZED: Advice(
        "no token, or a wrong or revoked one", "send your token, or sign up again"
    ),
    ErrorCode.NOT_FOUND: Advice("no such route", "mend the path"),
    ErrorCode.METHOD_NOT_ALLOWED: Advice("the route does not take this method", "mend the method"),
    ErrorCode.UPGRADE_REQUIRED: Advice(
        "a plain request to a socket's path",
        "open a WebSocket; have any proxy pass `Upgrade` and `Connection` on",
    ),
    ErrorCode.ROOM_NOT_FOUND: Advice("a wrong code, or the room has expired", _NEW_LINK),
    ErrorCode.RACE_NOT_FOUND: Advice("a wrong id, or the race has expired", _NEW_LINK),
    ErrorCode.CHALLENGE_NOT_FOUND: Advice("a wrong id, or the challenge has expired", _NEW_LINK),
    ErrorCode.EVENT_NOT_FOUND: Advice("a wrong id, or the event has expired", _NEW_LINK),
    ErrorCode.TRANSFER_NOT_FOUND: Advice(
        "the code is wrong, used, old or replaced", "make another"
    ),
    ErrorCode.PLAYER_NOT_FOUND: Advice(
        "they have no seat here, or are removed already", "take the id from the latest room"
    ),
    ErrorCode.ROOM_FULL: Advice(
        "every seat is taken, or the room can have no more bots",
        "watch, or ask the host for a seat",
    ),
    ErrorCode.ROOM_LOCKED: Advice(
        "the host has locked it, or it is for a quick race or an attempt",
        "watch, or ask the host to unlock it",
    ),
    ErrorCode.REMOVED: Advice("the host removed you", "don't join again"),
    ErrorCode.BANNED: Advice(
        "the operator has banned you or your address; the message says until when",
        "show the message, and stop",
    ),
    ErrorCode.NOT_SEATED: Advice("you have no seat", "`join` as a player"),
    ErrorCode.NOT_HOST: Advice(
        "it is the host's or the creator's to do, or the room has no host",
        "watch the room's `host` and `host_stands_in`",
    ),
    ErrorCode.WRONG_PHASE: Advice("it can't be done in this `phase`", "wait for the next"),
    ErrorCode.CHAT_OFF: Advice(
        "the chat is off, or this is a quick race or a heat, which has only emotes",
        "hide the chat, or offer only emotes",
    ),
    ErrorCode.NO_RACERS: Advice("nobody would race", "wait for a person, or stop sitting out"),
    ErrorCode.NO_HINT: Advice(
        "you are not practising alone, or no move in sight would help", "play on without one"
    ),
    ErrorCode.BOARDS_CLOSED: Advice(
        "the room's `open_boards` does not let you watch, or not yet", "show the racers' progress"
    ),
    ErrorCode.NOT_RACING: Advice(
        "you are not in this race, or your run is over", "take the `board`, if any, and wait"
    ),
    ErrorCode.OUT_OF_ORDER: Advice("`n` is not the board's `n` + 1", _FROM_BOARD),
    ErrorCode.ILLEGAL_MOVE: Advice("the move is not in the board's `legal`", _FROM_BOARD),
    ErrorCode.RACE_NOT_OVER: Advice("there is no replay yet", "ask after the results"),
    ErrorCode.DEAL_NOT_OPEN: Advice(
        "a challenge, an event's round or the quick races' pool still keeps the deal secret",
        "ask once the challenge has `deal_open`, or after the race's `opens_at`",
    ),
    ErrorCode.CHALLENGE_CLOSED: Advice("it is too late for an attempt", "show the standings"),
    ErrorCode.EVENT_CLOSED: Advice("the event has no round to come", "show the standings"),
    ErrorCode.NOT_ELIGIBLE: Advice(
        "the event is for people and you are a bot, or the reverse", "enter another"
    ),
    ErrorCode.ATTEMPT_USED: Advice("you have had your one attempt", "show the standings"),
    ErrorCode.FIXED_BY_CHALLENGE: Advice(
        "an attempt at a challenge can't be changed or called off", "hide the control"
    ),
    ErrorCode.NOT_FOR_APPS: Advice(
        "your token can only play, and this would manage the player or what they own",
        "leave it to the player's own device",
    ),
    ErrorCode.PRIVATE_SERVER: Advice(
        "the server needs its access code, which you have not given, or which has changed",
        "keep any token, ask for the code, and send it in `Tripeaks-Access-Code`",
    ),
    ErrorCode.NOT_FOR_LOAD_TESTS: Advice(
        "a load tester asked for something that is kept for long, such as a challenge",
        "sign up without the key",
    ),
    ErrorCode.RATE_LIMITED: Advice("beyond a limit", _RESEND),
    ErrorCode.UNAVAILABLE: Advice(
        "Redis is away or full, and the outcome is unknown; or the gateway is too busy "
        "for a new room",
        _RESEND,
    ),
    ErrorCode.INTERNAL: Advice("a bug of ours", "`sync`, and report it"),
}

CLOSE_ADVICE: dict[CloseCode, Advice] = {
    CloseCode.NOT_UTF8: Advice("a frame was not UTF-8", _DROP_FRAME),
    CloseCode.TOO_LARGE: Advice("a frame was over 16 KB", _DROP_FRAME),
    CloseCode.RESTARTING: Advice("the gateway is restarting", "reconnect"),
    CloseCode.UNAVAILABLE: Advice("the server can't serve this socket just now", "reconnect"),
    CloseCode.RATE_LIMITED: Advice("beyond a limit", "pause, then reconnect"),
    CloseCode.JOIN_TIMEOUT: Advice(
        "no `join` in time: 10 s by default", "reconnect, and join at once"
    ),
    CloseCode.LEFT: Advice("you left, or your seat was freed", "stop"),
    CloseCode.UNAUTHORIZED: Advice("a wrong or revoked token", "stop, or sign up again"),
    CloseCode.INVALID_JOIN: Advice("the first message was no valid `join`", "mend it"),
    CloseCode.REMOVED: Advice("the host removed you", "stop"),
    CloseCode.ROOM_NOT_FOUND: Advice(
        "the room does not exist, or was closed", "stop, and ask for a new link"
    ),
    CloseCode.ROOM_FULL: Advice("the room is full", "stop, or join as a spectator"),
    CloseCode.ROOM_LOCKED: Advice("the room is locked", "stop, or join as a spectator"),
    CloseCode.PRIVATE_SERVER: Advice(
        "the server needs its access code", "ask for it, and join again with `access_code`"
    ),
    CloseCode.BANNED: Advice(
        "you are banned. A `banned` error with a null `id` comes first, even on a socket "
        "that had joined",
        "stop",
    ),
}
