"""Whether what Redis syncs, and the CPU, grow faster than the job."""

import asyncio

from loadtest.benchmark.api import Api, Guest
from loadtest.benchmark.phones import Phone, all_set, connected
from loadtest.benchmark.servers import Server
from loadtest.benchmark.tables import Figures

_RUNS = (200, 2000)
# Under a socket's burst of commands, so that a long run need not wait for its allowance.
_MOVES_A_SOCKET = 350
_ATTEMPTS = (10, 200)
_NEIGHBOURS = 4
_QUIET_S = 0.5
_MOST_LOOKS = 20


async def _synced(server: Server) -> int:
    """The size of the append-only file, once what follows a race has been written too."""
    assert server.database
    size = -1
    for _ in range(_MOST_LOOKS):
        before, size = size, server.database.info("persistence")["aof_current_size"]
        if size == before:
            break
        await asyncio.sleep(_QUIET_S)
    return size


async def long_run(server: Server, seconds: float) -> Figures:
    """One racer draws and undoes, a move at a time. The end of the race counts too."""
    short, long = [await _bytes_of_a_run(server, moves) for moves in _RUNS]
    return {
        f"{_RUNS[0]:,} moves: synced, KB": short / 1e3,
        f"{_RUNS[1]:,} moves: synced, KB": long / 1e3,
        "times the bytes": long / short,
    }


async def _bytes_of_a_run(server: Server, moves: int) -> int:
    [entrance] = await server.new_room(players=1, undo=True)
    phones = [Phone(entrance) for _ in range(max(_RUNS) // _MOVES_A_SOCKET + 1)]
    async with connected(*phones):
        await phones[0].do("start")
        await all_set(phone.is_dealt for phone in phones)
        race, before = phones[0].race, await _synced(server)
        for n in range(1, moves + 1):
            move = {"kind": "draw" if n % 2 else "undo"}
            await phones[n // _MOVES_A_SOCKET].do("move", race=race, n=n, move=move)
        # A run of the most moves allowed has ended by itself, so this may be refused.
        await phones[-1].send("resign", race=race)
        await all_set([phones[0].has_results])
        return await _synced(server) - before


async def attempts(server: Server, seconds: float) -> Figures:
    """From asking for the room until the standings are written, as a mean with its neighbours."""
    api = server.api
    assert api
    guests = [await api.sign_up(f"Racer {n}") for n in range(max(_ATTEMPTS) + _NEIGHBOURS)]
    challenge = (await api.post(guests[0], "/v1/challenges", countdown_s=0))["id"]
    figures: Figures = {}
    costs, done = [], 0
    for nth in _ATTEMPTS:
        first, last = nth - _NEIGHBOURS - 1, nth + _NEIGHBOURS
        for guest in guests[done:first]:
            await _attempt(api, challenge, guest)
        bytes_before, cpu_before = await _synced(server), sum(server.cpu_s())
        for guest in guests[first:last]:
            await _attempt(api, challenge, guest)
        synced = (await _synced(server) - bytes_before) / (last - first)
        cpu_s = (sum(server.cpu_s()) - cpu_before) / (last - first)
        figures |= {f"{nth}th: CPU, ms": cpu_s * 1e3, f"{nth}th: synced, KB": synced / 1e3}
        costs.append((cpu_s, synced))
        done = last
    (early_cpu_s, early_bytes), (late_cpu_s, late_bytes) = costs
    return figures | {
        "times the CPU": late_cpu_s / early_cpu_s,
        "times the bytes": late_bytes / early_bytes,
    }


async def _attempt(api: Api, challenge: str, guest: Guest) -> None:
    room = await api.post(guest, f"/v1/challenges/{challenge}/attempts")
    async with connected(phone := Phone(api.entrance(room["code"], guest))):
        await phone.do("start")
        await all_set([phone.is_dealt])
        await phone.do("move", race=phone.race, n=1, move={"kind": "draw"})
        await phone.do("resign", race=phone.race)
        await all_set([phone.has_results])
