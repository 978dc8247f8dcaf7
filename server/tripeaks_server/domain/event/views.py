"""An event as clients may see it."""

from collections.abc import Sequence

from tripeaks_protocol import events
from tripeaks_protocol.players import Player
from tripeaks_server.domain.event.event import Event
from tripeaks_server.domain.event.scoring import Total
from tripeaks_server.domain.identity import generated_names
from tripeaks_server.domain.identity.accounts import Kind
from tripeaks_server.domain.identity.names import DELETED_NAME


def summary(event: Event) -> events.EventSummary:
    return events.EventSummary(
        id=event.id,
        title=event.setup.settings.title,
        settings=event.setup.settings,
        starts_at=event.starts_at,
        ends_at=event.ends_at,
        rounds=event.rounds,
        break_s=event.break_s,
        for_bots=event.kind is not Kind.PERSON,
        cancelled=event.cancelled_after is not None,
    )


def schedule(event: Event) -> list[events.Round]:
    return [
        events.Round(
            number=each.number,
            starts_at=each.starts_at,
            ends_at=each.ends_at,
            scored=each.number <= event.scored,
        )
        for each in event.schedule
    ]


def shown(event: Event, person: Player) -> Player:
    if event.setup.settings.generated_names and person.name != DELETED_NAME:
        return generated_names.disguised(event.id, person)
    return person


def standing(
    event: Event, person: Player, total: Total, races: Sequence[str | None]
) -> events.EventStanding:
    """`races` are the person's heats, by round."""
    points = total.points or [None] * len(races)
    return events.EventStanding(
        player=person.id,
        name=shown(event, person).name,
        bot=person.bot,
        place=total.place,
        previous_place=total.previous_place,
        points=total.total_points,
        cleared=total.cleared,
        time_ms=total.time_ms,
        rounds=[
            None if race is None or scored is None else events.RoundScore(points=scored, race=race)
            for scored, race in zip(points, races, strict=False)
        ],
    )
