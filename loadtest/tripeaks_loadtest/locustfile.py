"""One user of each kind. `--mix` chooses among them."""

from locust import events
from locust.argument_parser import LocustArgumentParser

from tripeaks_loadtest.users import ClassUser, DailyUser, EventUser, QuickUser, RoomUser


class Visitor(RoomUser):
    """Races or watches in a room of friends."""


class Pupil(ClassUser):
    """Races in a class of 40, or is its big screen."""


class QuickRacer(QuickUser):
    """Asks for one quick race after another."""


class DailyRacer(DailyUser):
    """Comes as a new player, attempts the load testers' daily deal, and reads the standings."""


class EventRacer(EventUser):
    """Races round after round of an event, and reads its standings."""


def _rooms_by_default(parser: LocustArgumentParser) -> None:
    parser.set_defaults(mix=RoomUser.kind)


events.init_command_line_parser.add_listener(_rooms_by_default)  # type: ignore[no-untyped-call]
