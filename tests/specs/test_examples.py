"""The manual's examples work as written. A page with a test file of its own is left to that."""

import os
import re
import shlex
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click
import pytest

from tests.support.docs import DOCS, code_block, shell_block
from tests.support.node import node, output_of
from tripeaks_client import Client
from tripeaks_server.cli import main

JS_SDK = (DOCS.parent / "clients/js/src/index.js").as_uri()


def shell(script, **variables):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return output_of("sh", "-ec", script, env=os.environ | variables | {"PATH": path})


def javascript(source, link):
    source = source.replace('"tripeaks-client"', f'"{JS_SDK}"')
    return output_of(*node(), "--input-type=module", "-", link, input=source)


@pytest.fixture
def host(server):
    with Client(server.url) as client:
        client.sign_up("Ann")
        yield client


@pytest.mark.parametrize("page", sorted(DOCS.glob("*.md")), ids=lambda page: page.name)
def test_every_command_has_the_subcommands_and_flags_that_it_is_shown_with(page):
    for line in re.findall(r"^(?:\$ )?tripeaks ([^|\n]*)", page.read_text("utf-8"), re.M):
        command, words = main, shlex.split(line.removesuffix("\\"), comments=True)
        while isinstance(command, click.Group):
            command = command.get_command(click.Context(command), words.pop(0))
            assert command, line
        context = click.Context(command, **command.context_settings)
        _, left_over, _ = command.make_parser(context).parse_args(words)
        assert left_over == [], line


def test_the_solver_prints_what_is_shown():
    shown = re.findall(r"^\$ (.*)\n(.*) …", code_block("solver.md", "console"), re.M)
    assert shown
    for command, start in shown:
        assert shell(command).startswith(start)


def test_the_readmes_bots_race_and_the_race_is_listed_and_verified(host, server, capsys):
    code = host.create_room(countdown_s=0, auto_start=False).code
    link, seat = host.invite_link(code), host.join(code)
    python_bot = code_block("../clients/python/README.md", "python")
    with ThreadPoolExecutor() as pool:
        bots = [
            pool.submit(output_of, sys.executable, "-c", python_bot, link),
            pool.submit(javascript, code_block("../clients/js/README.md", "js"), link),
        ]
        seat.wait_until(lambda: sum(player.ready for player in seat.room.players) == 2, 60)
        seat.start()
        race = seat.wait_for_board().race
        seat.resign()
        assert [bot.result().count("Botty") for bot in bots] == [2, 2]

    listener = host.spectate(code, after_race=0)
    exec(f"{code_block('sdks.md', 'python', 'finished_races')}    seat.close()", {"seat": listener})
    assert "'Ann')" in capsys.readouterr().out
    verify = shell_block("deals.md", "verify").replace("http://127.0.0.1:8000", server.url)
    shell(verify, RACE=race)


def test_an_event_is_planned_and_each_sdk_races_one(host, capsys):
    plan = code_block("python-sdk.md", "python", "create_event")
    # Sooner and shorter than in the manual.
    plan = plan.replace("+ 60", "+ 4").replace("rounds=10", "rounds=1")
    exec(plan, {"client": host, "time": time})
    link = capsys.readouterr().out.strip()
    # Node may be slow to start, so it plans an event of its own once it has.
    source = f"""
        import {{ Client }} from "tripeaks-client";
        const client = new Client(process.argv[2]);
        await client.signUp("Botty", {{ bot: true }});
        const plan = {{ title: "Bots", starts_at: Date.now() + 4000, for_bots: true, rounds: 1 }};
        const link = (await client.createEvent({{ ...plan, time_limit_s: 5 }})).id;
        {code_block("javascript-sdk.md", "js", "eventRaces")}
        console.log(standings.length);
    """
    with ThreadPoolExecutor() as pool:
        in_node = pool.submit(javascript, source, link)
        exec(code_block("python-sdk.md", "python", "event_races"), {"Client": Client, "link": link})
    assert (capsys.readouterr().out, in_node.result()) == ("1\n", "1\n")
