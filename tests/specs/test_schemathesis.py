"""Generated requests find no 5xx and no departure from the OpenAPI document."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.events import plan
from tests.support.table import Table

CHECKS = [
    "negative_data_rejection",
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_schema_conformance",
    "unsupported_method",
    "ignored_auth",
]
# These end the room or the token that the others need, so they go last.
FINAL = ["delete_room", "sign_out", "delete_me"]
FUZZER = Path(__file__).parents[1] / "support" / "fuzzer.py"


def fuzz(server, folder, *selection):
    command = [sys.executable, "-P", FUZZER, "run", f"{server.url}/openapi.json"]
    command += ["--checks", ",".join(CHECKS), "--phases", "examples,coverage,fuzzing"]
    command += ["--seed", "1", "--max-examples", "8", "--no-color", *selection]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", timeout=280)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.timeout(300)
async def test_schemathesis_finds_nothing(launch, own_redis, tmp_path):
    server = launch("--redis-url", own_redis.url, "--no-rate-limits")
    async with Table(server) as table:
        [ann] = await table.race(1)
        await ann.resign()
        await ann.results()
        challenge = await ann.person.call("POST", "/v1/challenges", {}, expect=201)
        event = await plan(ann.person)
    # Real ids, so that requests get past the 404.
    (tmp_path / "schemathesis.toml").write_text(
        f"""
        headers = {{ Authorization = "Bearer {ann.person.token}" }}
        parameters = {{ "path.code" = "{ann.code}" }}
        [[operations]]
        include-tag = "races"
        parameters = {{ "path.id" = "{ann.race}" }}
        [[operations]]
        include-tag = "challenges"
        parameters = {{ "path.id" = "{challenge["id"]}" }}
        [[operations]]
        include-tag = "events"
        parameters = {{ "path.id" = "{event["id"]}" }}
        """
    )
    fuzz(server, tmp_path, *(f"--exclude-operation-id={name}" for name in FINAL))
    fuzz(server, tmp_path, *(f"--include-operation-id={name}" for name in FINAL))
