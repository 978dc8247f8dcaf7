"""What must hold for any input to each reader, and inputs to start from."""

import contextlib
import json
import zlib
from collections.abc import Callable
from typing import NamedTuple

from pydantic import TypeAdapter
from websockets.extensions.permessage_deflate import PerMessageDeflate
from websockets.frames import Frame, Opcode
from websockets.streams import StreamReader

from tripeaks_protocol import commands
from tripeaks_protocol.players import Player
from tripeaks_protocol.reading import COMMAND, command_id, parse_object, read, well_formed_move
from tripeaks_protocol.refusal import Refusal
from tripeaks_protocol.settings import SettingsChange
from tripeaks_server.cli.deals import puzzles
from tripeaks_server.domain.race.board import Board
from tripeaks_server.domain.room import chat, seating, settings
from tripeaks_server.domain.room import commands as plain
from tripeaks_server.domain.room.room import Room
from tripeaks_server.games import decks
from tripeaks_server.games.cards import PACK
from tripeaks_server.games.catalog import GAMES
from tripeaks_server.games.interface import IllegalMove
from tripeaks_server.gateway.config import MAX_MESSAGE_BYTES
from tripeaks_server.gateway.sockets.frames import FINAL_TEXT, BadFrame, inflated, payload_span
from tripeaks_server.gateway.specs.examples import examples
from tripeaks_server.store import notices

_LONGEST_ERROR = 1000
_HOST = Player(id="0" * 20, name="Ann")
_ROOM = seating.open_room("K7M2QX", settings.Setup(), _HOST, 0)
_STORED_ROOM = TypeAdapter(Room)
_BOARDS = [
    Board.dealt(
        settings.changed(_ROOM.setup, SettingsChange(game=name)).settings, PACK * game.packs
    )
    for name, game in GAMES.items()
]


def read_frame(data: bytes) -> None:
    """A text frame that the gateway takes for itself is one that websockets would read alike."""
    try:
        span = payload_span(data, 0, MAX_MESSAGE_BYTES)
    except BadFrame:
        return
    if span is None or data[0] != FINAL_TEXT:
        return
    (first, end), stream = span, StreamReader()
    stream.feed_data(data)
    frame = None
    try:
        next(Frame.parse(stream.read_exact, mask=True, max_size=MAX_MESSAGE_BYTES))
    except StopIteration as parsed:
        frame = parsed.value
    unmasked = bytes(byte ^ data[first - 4 + i % 4] for i, byte in enumerate(data[first:end]))
    assert (frame, bytes(stream.buffer)) == (Frame(Opcode.TEXT, unmasked), data[end:])


def read_deflated(data: bytes) -> None:
    """A payload that the gateway inflates for itself is one that websockets would inflate alike."""
    if (message := inflated(data, under=256)) is not None:
        deflate = PerMessageDeflate(True, True, 8, 15)
        assert deflate.decode(Frame(Opcode.TEXT, data, rsv1=True)).data == message


def read_command(data: bytes) -> None:
    """A command is refused in words that can be sent, or leaves a room that can be stored."""
    text, echo = data.decode(errors="replace"), None
    move = well_formed_move(text)
    try:
        fields = parse_object(text)
        echo = command_id(fields)
        command = read(COMMAND, fields)
        assert move is None or (move, move.id) == (command, echo)
        move = None
        room = _carry_out(command)
    except Refusal as refusal:
        assert move is None, "the short way took what the long way refuses"
        _check_message(refusal.message)
        refusal.as_error(echo).model_dump_json()
        return
    assert _STORED_ROOM.validate_json(_STORED_ROOM.dump_json(room)) == room
    news: list[notices.Notice] = [
        notices.RoomChanged.of(room),
        *map(notices.ChatSaid.of, room.chat),
    ]
    assert notices.decode(notices.encode(news)) == news


def read_deck(data: bytes) -> None:
    """A text gives a whole deck that survives being written and read, or a clear error."""
    text = data.decode(errors="replace")
    titles, passages = decks.split_decks(text)
    assert [word for each in (*titles, *passages) for word in each.words] == decks.split_cards(text)
    for packs in (1, 3):
        try:
            deck = decks.read_deck(text, packs)
        except decks.DeckError as error:
            _check_message(str(error))
        else:
            assert sorted(deck) == sorted(PACK * packs)
            assert decks.read_deck(" ".join(deck), packs) == deck


def read_puzzles(data: bytes) -> None:
    """Whatever `tripeaks solve` is given, each part can be dealt, or the error says why not."""
    text = data.decode(errors="replace")
    for found in puzzles.read_puzzles(text, puzzles.Flags(), say=_check_message):
        if isinstance(found, puzzles.BadPuzzle):
            _check_message(found.fault)
        else:
            assert sorted(found.deck) == sorted(PACK * GAMES[found.game].packs)
            GAMES[found.game].lay_out(found.deck, found.options)


def _carry_out(command: commands.AnyCommand) -> Room:
    if isinstance(command, commands.MakeMove):
        for board in _BOARDS:
            with contextlib.suppress(IllegalMove):
                board.after(command.move)
                assert command.move in board.legal
    if isinstance(command, commands.Say):
        return chat.say(_ROOM, _HOST.id, command.text, 0, limited=True)
    if isinstance(command, plain.PlainCommand):
        return plain.apply(_ROOM, _HOST.id, command, now=0)
    return _ROOM


def _check_message(message: str) -> None:
    assert message.isprintable()
    assert 0 < len(message) < _LONGEST_ERROR


class Reader(NamedTuple):
    check: Callable[[bytes], None]
    seeds: list[bytes]


_DEALS = [
    {"kind": "deck", "deck": " ".join(PACK)},
    {"kind": "seed", "seed": "tuesday"},
    {"kind": "seed", "seed": 7},
    {"kind": "winnable", "difficulty": "hard"},
]
_SCORPION = {"game": "triple_scorpion", "options": {"piles": 13}, "time_limit_s": 60, "undo": True}
_COMMANDS = [
    *(each for name, each in examples().items() if hasattr(commands, name)),
    *({"type": "configure", "settings": {"deal": deal}} for deal in _DEALS),
    {"type": "configure", "settings": _SCORPION},
    {
        "type": "move",
        "race": "r",
        "n": 1,
        "move": {"kind": "shift", "pile": 0, "index": 4, "to": 1},
    },
]
_DEALT = {"seed": "1", "game": "tri_peaks", "deck": PACK}
_RACE = {"race": "r", "settings": _SCORPION, "deck": " ".join(PACK * 3)}

READERS = {
    "frame": Reader(
        read_frame, [Frame(Opcode.TEXT, b"a" * n).serialize(mask=True) for n in (0, 9, 125, 126)]
    ),
    "deflated": Reader(
        read_deflated, [zlib.compress(json.dumps(each).encode(), wbits=-9) for each in _COMMANDS]
    ),
    "command": Reader(read_command, [json.dumps(command).encode() for command in _COMMANDS]),
    "deck": Reader(
        read_deck,
        [
            " ".join(PACK * 3).encode(),
            ("My deal # 1\n```text\n" + ",\n".join(PACK).lower().replace("t", "10")).encode(),
            " ".join(PACK).replace("S", " ♠\ufe0f").replace("H", "♡").encode(),
            json.dumps(_DEALT).encode(),
        ],
    ),
    "puzzles": Reader(
        read_puzzles,
        [
            f"My deals\n{' '.join(PACK)}\n{json.dumps(_DEALT)}\n{json.dumps(_RACE)}".encode(),
            json.dumps([_DEALT, {"detail": "no"}], indent=1).encode(),
            json.dumps({"player": {}, "races": [_RACE, {"race": "s", "deck": None}]}).encode(),
        ],
    ),
}
