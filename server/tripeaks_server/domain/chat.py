"""A room's chat."""

from dataclasses import replace

from tripeaks_protocol.chat import ChatLine
from tripeaks_protocol.errors import ErrorCode
from tripeaks_protocol.refusal import Refusal
from tripeaks_server.domain.room import Room

LINES_KEPT = 30
LINES_IN_A_WINDOW = 6
WINDOW_MS = 10_000


def say(room: Room, player: str, text: str, now: int, *, limited: bool) -> Room:
    seat = room.seat(player)
    if not room.setup.settings.chat:
        raise Refusal(ErrorCode.CHAT_OFF, "the host has turned the chat off")
    recent = tuple(at for at in seat.spoke_at if at > now - WINDOW_MS)
    if limited and len(recent) >= LINES_IN_A_WINDOW:
        why = f"too much chat: the most is {LINES_IN_A_WINDOW} lines in {WINDOW_MS // 1000} s"
        raise Refusal(ErrorCode.RATE_LIMITED, why)
    number = room.chat[-1].number + 1 if room.chat else 1
    line = ChatLine(number=number, said_at=now, player=player, name=seat.name, text=text)
    room = room.with_seat(player, spoke_at=(*recent, now)[-LINES_IN_A_WINDOW:])
    return replace(room, chat=(*room.chat, line)[-LINES_KEPT:])
