"""A folder with a frozen dump of one stored format, and what the server said of it then."""

import contextlib
import gzip
import json
import re
from datetime import UTC, datetime, timedelta

from tests.support.backups import run
from tests.support.dumps import PACKED, cut_down, load, unpacked
from tripeaks_server.store import keys
from tripeaks_server.store.packing import pack

DAY_MS = 86_400_000


class Frozen:
    def __init__(self, folder):
        self._folder = folder
        self.known = json.loads(self._read("known.json"))
        self._made_at = json.loads(self._read("dump.json"))["made_at"]

    def load_into(self, redis):
        """Returns the time that the dump now seems to have been made at."""
        now = redis.client.time()[0] * 1000
        load(redis.client, json.loads(self._as_if_made_at(now, self._read("dump.json")))["keys"])
        return now

    def restore_into(self, redis, folder):
        """As `load_into`, but from the backup."""
        now, file = redis.client.time()[0] * 1000, folder / "moved.backup"
        text = gzip.decompress((self._folder / "dump.backup").read_bytes()).decode()
        file.write_bytes(gzip.compress(self._as_if_made_at(now, text).encode()))
        run("restore", file, "--redis-url", redis.url)
        return now

    def holder_of(self, table, token):
        person = table.stranger()
        person.token = self.known["tokens"][token]
        person.id = person.token.partition(".")[0]
        return person

    async def check_answers(self, table, redis, now):
        """The dumps' attempts were resigned, which opened a link's deal then and does not now."""
        for line in self._as_if_made_at(now, self._read("answers.jsonl")).splitlines():
            answer = json.loads(line)
            path, known = answer["get"], answer["body"]
            known.pop("deal_open", None)
            # The migration gives an id to a series that had none.
            if (series := known.get("series")) and series.get("id") is None:
                series.pop("id", None)
            with contextlib.ExitStack() as stack:
                if path.startswith("/v1/races/") or path.endswith("/export"):
                    stack.enter_context(_opened(redis.client, self.known["challenge"]))
                found = await self.holder_of(table, answer["as"]).get(path)
            assert cut_down(found, known) == known, path

    def _read(self, name):
        return (self._folder / name).read_text("utf-8")

    def _as_if_made_at(self, now, text):
        """Moves every instant and day on, so no race has timed out and no challenge has closed."""
        later_ms, days = now - self._made_at, now // DAY_MS - self._made_at // DAY_MS
        made_on = datetime.fromtimestamp(self._made_at / 1000, UTC).date()

        def repacked(found):
            inside = unpacked(found[0])
            is_packed = inside.startswith("{") and inside.endswith("}")
            return pack(self._as_if_made_at(now, inside)) if is_packed else found[0]

        text = PACKED.sub(repacked, text)
        text = re.sub(r"(?<![\w-])\d{13}\b", lambda instant: str(int(instant[0]) + later_ms), text)
        text = re.sub(r'(day\\":)(\d+)', lambda day: f"{day[1]}{int(day[2]) + days}", text)
        return text.replace(str(made_on), str(made_on + timedelta(days)))


@contextlib.contextmanager
def _opened(client, challenge):
    """For a moment, the challenge has closed and has no attempt under way."""
    doc, under_way = (keys.ledger(f"challenge:{challenge}:{part}") for part in ("doc", "under_way"))
    stored, running = client.get(doc), client.zrange(under_way, 0, -1, withscores=True)
    client.set(doc, json.dumps(json.loads(stored) | {"closes_at": 0}), keepttl=True)
    for player, _ in running:
        client.zadd(under_way, {player: 0})
    yield
    client.set(doc, stored, keepttl=True)
    for player, ends_at in running:
        client.zadd(under_way, {player: ends_at})
