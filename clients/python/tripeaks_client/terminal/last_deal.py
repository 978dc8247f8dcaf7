"""What only its replay tells of the race that has just ended: its seed or deck, and its slip."""

from tripeaks_client import Refused, TripeaksError
from tripeaks_client.terminal import words
from tripeaks_client.terminal.door import Visit
from tripeaks_client.terminal.seed_links import SeedLink
from tripeaks_client.terminal.slip import Slip, find_slip
from tripeaks_protocol.replays import Replay


class LastDeal:
    def __init__(self, visit: Visit, race: str) -> None:
        self.race = race
        self.replay: Replay | None = None
        self.slip: Slip | None = None
        self.fault = ""
        """Why there is no replay, once fetching it has failed."""
        self.offers_recovery = False
        """Whether the race was the player's first win, and they have no recovery code."""
        self._visit = visit

    @property
    def link(self) -> str | None:
        if self.replay is None or self.replay.seed is None:
            return None
        settings = self.replay.settings
        return str(SeedLink(self._visit.origin, settings.game, self.replay.seed, settings.options))

    async def fetch(self) -> None:
        self.fault = ""
        try:
            self.replay = await self._visit.client.get_replay(self.race)
        except Refused as refusal:
            self.fault = words.refusal(refusal.message)
        except TripeaksError:
            self.fault = "The seed could not be fetched."

    async def fetch_slip(self) -> None:
        if self.replay:
            self.slip = await find_slip(self._visit.client, self.replay, self._visit.seat.you)
