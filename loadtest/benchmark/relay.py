"""The floor for this stack: Starlette and uvicorn passing messages of our size, with no checks."""

import asyncio
import json
import secrets
import sys
from collections import defaultdict

import uvicorn
from starlette.applications import Starlette
from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket

from tripeaks_server.gateway.specs.examples import examples
from tripeaks_server.service.live.coalescing import Coalescing

_BOARD = examples()["Ack"]["board"]
_BOARD_TAIL = json.dumps({k: v for k, v in _BOARD.items() if k != "n"}, separators=(",", ":"))[1:]
_RACE = _BOARD["race"]

_rooms: dict[str, dict[str, WebSocket]] = defaultdict(dict)
_unsent: dict[str, dict[str, int]] = {}
_flushes: set[asyncio.Task[None]] = set()
_coalescing = Coalescing()


async def _flush(code: str, after_s: float) -> None:
    if after_s:
        await asyncio.sleep(after_s)
    steps = _unsent.pop(code)
    for viewer, socket in list(_rooms[code].items()):
        players = ",".join(
            f'{{"player":"{player}","n":{n},"status":"playing","cards_left":27,"score":-27}}'
            for player, n in steps.items()
            if player != viewer
        )
        if players:
            await socket.send_text(f'{{"type":"progress","race":"{_RACE}","players":[{players}]}}')


async def _room(socket: WebSocket) -> None:
    code, you = socket.path_params["code"], secrets.token_hex(10)
    await socket.accept()
    _rooms[code][you] = socket
    await socket.send_text(f'{{"type":"snapshot","you":"{you}"}}')
    async for text in socket.iter_text():
        command = json.loads(text)
        if command["type"] == "ready":
            await socket.send_text(f'{{"type":"board","board":{{"n":0,{_BOARD_TAIL}}}')
            continue
        n = command["n"]
        await socket.send_text(f'{{"type":"ack","id":{n},"board":{{"n":{n},{_BOARD_TAIL}}}')
        window_s, is_first = _coalescing.window_s(code, len(_rooms[code])), code not in _unsent
        _unsent.setdefault(code, {})[you] = n
        if is_first and window_s:
            _flushes.add(task := asyncio.create_task(_flush(code, window_s)))
            task.add_done_callback(_flushes.discard)
        elif is_first:
            await _flush(code, 0)
    del _rooms[code][you]


if __name__ == "__main__":
    uvicorn.run(
        Starlette(routes=[WebSocketRoute("/{code}", _room)]),
        host="127.0.0.1",
        port=int(sys.argv[1]),
        ws="websockets-sansio",
        ws_per_message_deflate=False,
        log_level="critical",
    )
