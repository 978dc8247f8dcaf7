"""When all who were still in a knockout miss a race, nobody has won it."""

from tripeaks_client.terminal import tables, words
from tripeaks_protocol.rooms import Race, Racer, Result
from tripeaks_protocol.settings import Settings


def test_a_race_of_the_unranked_alone_has_no_winner():
    finish = {"status": "stuck", "cards_left": 1, "score": -1, "elapsed_ms": 1, "unranked": True}
    race = Race(
        id="r",
        starts_at=0,
        ends_at=1,
        commitment="",
        settings=Settings(knockout=True),
        racers=[Racer(id=name, name=name, unranked=True) for name in ("Ann", "Bob")],
        results=[Result(player="Ann", place=1, **finish), Result(player="Bob", place=2, **finish)],
    )
    assert words.winners(race) == []
    assert tables._headline(race, race.results, "Ann") == "The knockout is void"
