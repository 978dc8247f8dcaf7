"""The names and tokens that this user has played under, in a file that only they can read."""

import tempfile
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from tripeaks_client.terminal.errors import PlayError
from tripeaks_protocol.base import Model

_ELSEWHERE = "or choose another folder with --config-dir"


class SavedPlayer(Model):
    server: str
    name: str
    token: str
    muted: tuple[str, ...] = ()
    """The ids of the players whose chat is hidden, latest last."""
    was_offered_recovery: bool = False

    def is_called(self, name: str) -> bool:
        return self.name.casefold() == name.casefold()


_FILE = TypeAdapter(list[SavedPlayer])


class SavedPlayers:
    """A token for each name on each server, the last used first."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "players.json"

    def on(self, server: str) -> list[SavedPlayer]:
        return [player for player in self._read() if player.server == server]

    def find(self, server: str, name: str | None) -> SavedPlayer | None:
        here = self.on(server)
        return next((player for player in here if name is None or player.is_called(name)), None)

    def keep(self, player: SavedPlayer) -> None:
        others = [
            other
            for other in self._read()
            if not (other.server == player.server and other.is_called(player.name))
        ]
        self._write([player, *others])

    def change(self, player: SavedPlayer, **fields: object) -> None:
        """Finds the player by token, as another window may have renamed them."""
        before = self._read()
        after = [
            each.model_copy(update=fields) if each.token == player.token else each
            for each in before
        ]
        if after != before:
            self._write(after)

    def check_writable(self) -> None:
        self._write(self._read())

    def _write(self, players: list[SavedPlayer]) -> None:
        folder = self._path.parent
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            # A temporary file is created private, and a crash leaves the old file whole.
            with tempfile.NamedTemporaryFile(dir=folder, delete=False) as file:
                file.write(_FILE.dump_json(players, indent=2))
            Path(file.name).replace(self._path)
        except OSError as error:
            raise self._out_of_reach("write", error) from None

    def _read(self) -> list[SavedPlayer]:
        try:
            return _FILE.validate_json(self._path.read_bytes())
        except FileNotFoundError:
            return []
        except OSError as error:
            raise self._out_of_reach("read", error) from None
        except ValidationError:
            advice = f"Mend or delete it, {_ELSEWHERE}."
            raise PlayError(f"{self._path} is damaged", advice) from None

    def _out_of_reach(self, verb: str, error: OSError) -> PlayError:
        return PlayError(
            f"can't {verb} {self._path}: {error.strerror}", f"Mend that, {_ELSEWHERE}."
        )
