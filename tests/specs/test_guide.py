"""The race in docs/build-a-client.md, run as it is written."""

import json
import os
import re
import shutil
import subprocess
from string import Template

import pytest

from tests.support.docs import DOCS, shell_block
from tests.support.published import COMMAND

PAGE = "build-a-client.md"
GUIDE = (DOCS / PAGE).read_text("utf-8")


def blocks(language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", GUIDE, re.DOTALL))


def fits(shown, real, names):
    """Whether a frame has what the guide shows of it. A $NAME takes the value found there."""
    if isinstance(shown, dict):
        return isinstance(real, dict) and all(fits(v, real.get(k), names) for k, v in shown.items())
    if isinstance(shown, list):
        return len(shown) == len(real) and all(map(fits, shown, real, [names] * len(real)))
    if isinstance(shown, str) and shown.startswith("$"):
        return names.setdefault(shown[1:], real) == real
    return shown == real


@pytest.fixture
def names(server):
    if not (shutil.which("curl") and shutil.which("jq")):
        pytest.skip("curl and jq are needed: install them with your package manager")
    script = shell_block(PAGE, "TOKEN=") + "echo $TOKEN $CODE"
    env = os.environ | {"SERVER": server.url}
    token, code = subprocess.check_output(["sh", "-ec", script], env=env, text=True).split()
    return {"TOKEN": token, "CODE": code}


async def test_the_guides_race_goes_as_it_says(table, names):
    socket = await table.stranger().connect(names["CODE"])
    heard = 0
    for line in blocks("frames").splitlines():
        if line.startswith(">"):
            frame = Template(line[2:]).substitute(names)
            COMMAND.validate(json.loads(frame))
            await socket.write(frame)
            continue
        # A changed ping is news of the room too, and may come at any time.
        while True:
            heard += 1
            await socket.until(lambda s, wanted=heard: len(s.messages) >= wanted)
            if fits(json.loads(line[2:]), socket.messages[heard - 1], names):
                break
            assert socket.messages[heard - 1]["type"] == "room", line
    assert socket.room["phase"] == "results"
