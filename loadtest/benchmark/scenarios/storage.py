"""What Redis keeps of a finished race of four."""

from loadtest.benchmark.crowd import crowd_on
from loadtest.benchmark.driver import Load
from loadtest.benchmark.servers import Server
from loadtest.benchmark.tables import Figures

_KEPT_OF_A_RACE = {
    "the race": "*:race:*",
    "its rows of history": "*:history:*",
    "its row in the room's list": "*{p*}:races:*",
    "its head-to-heads": "*:meetings:*",
    "its marker": "*:counted:*",
}


async def storage(server: Server, seconds: float) -> Figures:
    """A room's first race is shown apart, since it also makes the lists."""
    database = server.database
    async with crowd_on(server, Load(rematch=False)) as crowd:
        rooms = await crowd.grow_to(400)

        async def kb_a_room_after_race(number: int) -> Figures:
            await crowd.start(rooms)
            await crowd.until(lambda: len(database.keys("*:counted:*")) == number * len(rooms))
            return {
                part: sum(database.memory_usage(key, 0) or 0 for key in database.keys(pattern))
                / len(rooms)
                / 1e3
                for part, pattern in _KEPT_OF_A_RACE.items()
            }

        first, *later = [await kb_a_room_after_race(number) for number in range(1, 6)]
    parts = {f"{part}, KB": (later[-1][part] - first[part]) / len(later) for part in first}
    return parts | {"in all, KB": sum(parts.values()), "a first race, KB": sum(first.values())}
