"""The seed or deck of the race that has just ended, which only its replay tells."""

from tripeaks_client import Refused, TripeaksError
from tripeaks_client.terminal import words
from tripeaks_client.terminal.door import Visit
from tripeaks_client.terminal.seed_links import SeedLink
from tripeaks_protocol.replays import Replay


class LastDeal:
    def __init__(self, visit: Visit, race: str) -> None:
        self.race = race
        self.replay: Replay | None = None
        self.fault = ""
        """Why there is no replay, once fetching it has failed."""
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
