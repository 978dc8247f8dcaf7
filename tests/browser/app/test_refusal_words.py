"""The web app words refusals by `reason`, so its messages must fit the server's reasons."""

import json
import re
from pathlib import Path

from tripeaks_protocol.errors import ErrorCode
from tripeaks_protocol.reasons import REASONS
from tripeaks_protocol.refusal import CODE_OF

WEB = Path(__file__).parents[3] / "clients/web"
CATALOG = json.loads((WEB / "locales/en.json").read_text("utf-8"))
SOURCES = "".join(p.read_text("utf-8") for p in WEB.rglob("*.js") if "built" not in p.parts)
MADE_BY_THE_APP = set(re.findall(r'reason: "(\w+)"', SOURCES))
IN_ENGLISH = {"problem", "what", "holder", "doing", "field", "game", "offered"}


def reason_of(key: str) -> str:
    return re.sub(r"_(one|other)$", "", key)


def test_every_reason_that_the_web_app_names_is_one_that_it_can_meet():
    worded = set(map(reason_of, CATALOG["refusals"]))
    tested = set(re.findall(r'\breason === "(\w+)"', SOURCES))
    assert tested
    assert (worded | tested) - MADE_BY_THE_APP <= CODE_OF.keys()
    assert CATALOG["refusalCodes"].keys() <= {code.value for code in ErrorCode}


def test_a_message_uses_only_what_the_server_sends_and_none_of_its_english():
    table = re.search(r"const COUNTED = {(.*?)}", SOURCES, re.DOTALL)
    assert table
    counted = dict(re.findall(r'(\w+): "(\w+)"', table[1]))
    for key, messages in CATALOG["refusals"].items():
        reason = reason_of(key)
        template = REASONS[CODE_OF[reason]][reason] if reason in CODE_OF else ""
        sent = set(re.findall(r"{(\w+)", template)) - IN_ENGLISH
        names = re.findall(r"{{(\w+)}}", json.dumps(messages))
        assert {counted.get(reason) if name == "count" else name for name in names} <= sent, key


def test_only_what_programs_and_operators_meet_is_left_without_words():
    worded = set(map(reason_of, CATALOG["refusals"]))
    wordless = {code.value for reason, code in CODE_OF.items() if reason not in worded}
    assert wordless - CATALOG["refusalCodes"].keys() == {
        "invalid_message",
        "method_not_allowed",
        "upgrade_required",
        "not_for_load_tests",
        "challenge_not_found",
        "not_eligible",
        "player_not_found",
    }
