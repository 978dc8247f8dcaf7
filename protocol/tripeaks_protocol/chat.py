"""A room's chat. An emote is a line that holds one emoji."""

from typing import Annotated

from pydantic import AfterValidator, Field

from tripeaks_protocol.base import Instant, Model
from tripeaks_protocol.text import clean_line

MAX_CHAT_LENGTH = 200
EMOTES = ("👋", "👍", "😂", "😱", "🔥", "👏")
"""All that can be said in a quick race."""


def _clean_chat(text: str) -> str:
    return clean_line(" ".join(text.split()), MAX_CHAT_LENGTH)


ChatText = Annotated[
    str,
    AfterValidator(_clean_chat),
    Field(description=f"1 to {MAX_CHAT_LENGTH} characters.", examples=["Good luck!"]),
]


class ChatLine(Model):
    """Something a player said. Always show it as text, never as markup."""

    number: int
    """Rises by one with each line in a room."""
    said_at: Instant
    player: str
    name: str
    text: str
