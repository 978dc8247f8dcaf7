"""Errors for the player to read: each gives a cause, and what to do about it."""

from tripeaks_client import BadResponse, BadUrl, Closed, Refused, Unreachable
from tripeaks_client.terminal.words import printable, refusal, sentence
from tripeaks_protocol.errors import CloseCode, ErrorCode
from tripeaks_protocol.events import Event

_NEW_ROOM = "run `tripeaks play` with no code for a room of your own."
_CHECK_ADDRESS = "Check the invite link or --url."
_AFTER_REFUSAL: dict[str, str] = {
    ErrorCode.NOT_FOUND: _CHECK_ADDRESS,
    ErrorCode.ROOM_NOT_FOUND: f"Check the code, paste the whole invite link, or {_NEW_ROOM}",
    ErrorCode.EVENT_NOT_FOUND: "Check the link with its organiser.",
    ErrorCode.ROOM_FULL: "The room is full. Ask the host for a seat, or add --watch to look on.",
    ErrorCode.ROOM_LOCKED: "Ask the host to unlock it, or add --watch to look on.",
    ErrorCode.TRANSFER_NOT_FOUND: "Check the code and the server, and try --sign-in again.",
    ErrorCode.PRIVATE_SERVER: "Ask whoever runs the server for the code.",
    ErrorCode.BANNED: "Until then you can only look on, with --watch and a room's code.",
    ErrorCode.REMOVED: f"Add --watch to look on, or {_NEW_ROOM}",
}
_CLOSED_BECAUSE: dict[int | None, str] = {
    CloseCode.REMOVED: "the host has removed you from the room",
    CloseCode.ROOM_NOT_FOUND: "the room has closed",
    CloseCode.LEFT: "the host freed your seat, or you left the room in another window",
}


class PlayError(Exception):
    """Its text is for the player: the cause, and then the advice."""

    def __init__(self, cause: str, advice: str) -> None:
        super().__init__(f"{sentence(cause)}\n{advice}")
        self.cause = sentence(cause)


def signed_out(name: str | None = None) -> PlayError:
    who = f"your player {name}" if name else "your player"
    return PlayError(
        f"{who} has been signed out on this computer, or the server no longer knows them",
        "A device that is still signed in keeps their records.\n"
        "With a transfer code from it, or a recovery code, add --sign-in.\n"
        "To start again here with none, add --new-player, or choose another --name.",
    )


def no_round_left(event: Event, link: str) -> PlayError:
    cause = "has been cancelled" if event.cancelled else "has no round left to join"
    return PlayError(f"this event {cause}", f"Its standings are at {printable(link)}")


def while_joining(error: Exception) -> PlayError:
    cause, advice = str(error), "Try again in a moment."
    match error:
        case Refused(reason="room_for_a_quick_race"):
            cause, advice = error.message, "Add --watch to look on, or run `tripeaks play --quick`."
        case Refused(reason="room_for_a_heat"):
            cause, advice = error.message, "Add --watch to look on, or give the event's link."
        case Refused(reason="removed_from_event" | "event_full" | "event_for_bots"):
            cause, advice = error.message, "Its link shows the standings in a browser."
        case Refused():
            cause, advice = refusal(error), _AFTER_REFUSAL.get(error.code, advice)
        case Unreachable():
            advice = f"{_CHECK_ADDRESS} To start a server, run `tripeaks serve`."
        case BadUrl() | BadResponse():
            advice = _CHECK_ADDRESS
    return PlayError(cause, advice)


def while_in_a_room(error: Exception, link: str) -> PlayError:
    match error:
        case Refused(code=ErrorCode.UNAUTHORIZED) | Closed(close_code=CloseCode.UNAUTHORIZED):
            return signed_out()
        case Refused(code=ErrorCode.PRIVATE_SERVER):
            advice = f"To give the new one, run: tripeaks play {link}"
            return PlayError("the server's access code has changed", advice)
        case Refused():
            return while_joining(error)
        case Closed(close_code=code) if code in _CLOSED_BECAUSE:
            return PlayError(_CLOSED_BECAUSE[code], f"To play on, {_NEW_ROOM}")
    return PlayError(str(error), f"To go back, run: tripeaks play {link}")
