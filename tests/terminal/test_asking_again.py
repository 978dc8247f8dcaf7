"""What is typed at the door and refused by the server is asked for again."""

import pytest

from tests.cli.test_admin import Admin
from tests.support.table import Table
from tripeaks_client.terminal.door import Wish, enter
from tripeaks_client.terminal.players import Players
from tripeaks_client.terminal.trouble import Trouble


async def test_a_refusal_at_the_door_names_its_cause_and_what_to_do(redis, launch, tmp_path):
    (words := tmp_path / "words.csv").write_text('"turnip",leek\r\n', encoding="utf-16")
    server = launch("--redis-url", redis.url, "--no-rate-limits", "--blocked-words", words)
    told = []

    async def visit(*names, **wish):
        told.clear()
        players, ask_name = Players(tmp_path / "config"), iter(names).__next__
        async with enter(Wish(url=server.url, **wish), players, ask_name, told.append) as visit:
            return visit

    with pytest.raises(Trouble, match=r"does not allow\.\nChoose another with --name"):
        await visit(name="Leek")
    assert (await visit("Turnip", "Tess")).player.name == "Tess"
    assert told == ["The name has a word that this server does not allow."]

    async with Table(server) as table:
        ann = await table.person("Ann")
        made = [await ann.call("POST", "/v1/players/me/recovery-code", None, 201) for _ in range(2)]
    old, new = (each["code"] for each in made)
    slip = new[:-1] + ("2" if new[-1] != "2" else "3")
    typed = iter([new[:14], slip, old, new.lower().replace("-", " ")])
    assert (await visit(ask_code=lambda server: next(typed))).seat.you == ann.id
    causes = ["and this has 12", "is mistyped", "has been replaced", "signed in as Ann"]
    assert all(cause in news for cause, news in zip(causes, told, strict=True))

    with pytest.raises(Trouble, match="That code is wrong, has been used"):
        await visit(room=f"{server.url}/move#CDFGHJKMNP")
    assert not told

    await Admin(redis).run("ban", ann.id)
    with pytest.raises(Trouble, match=r"You are banned .*\nUntil then"):
        await visit()
