"""Among provisional ghosts, a gain is earned against the bot that they displaced."""

from tests.support.quick import PATIENT, quick_race, win, winning_line
from tests.support.table import Table


async def test_beating_three_fresh_ghosts_earns_only_with_a_run_that_beats_a_bot(own_redis, launch):
    async with Table(launch("--redis-url", own_redis.url, *PATIENT)) as table:

        async def rating_after(moves, name):
            [socket] = await quick_race(own_redis, await table.person(name))
            if moves is None:
                await win(own_redis, socket)
            else:
                await socket.move(*moves(winning_line(own_redis, socket.race)))
                await socket.resign()
            [first, *_] = await socket.results()
            own = await socket.person.get("/v1/players/me/ratings/tri_peaks")
            ghosts = sum(racer["ghost"] for racer in socket.room["race"]["racers"])
            return ghosts, first["player"] == socket.id, own["rating"]

        def one_card(line):
            return line[: [move["kind"] for move in line].index("play") + 1]

        for name in ("Ann", "Bob", "Cy"):
            await rating_after(lambda line: [{"kind": "draw"}], name)
        assert await rating_after(one_card, "Di") == (3, True, 1000)
        ghosts, has_won, rating = await rating_after(None, "Ed")
        assert (ghosts, has_won, rating > 1000) == (3, True, True)
