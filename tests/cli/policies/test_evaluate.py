"""`tripeaks evaluate`, on files such as a class hands in."""

import contextlib
import json
import signal
import subprocess
from math import comb

import psutil
import pytest

from tests.support.docs import DOCS
from tests.support.servers import TRIPEAKS, tripeaks, wait_for
from tripeaks_client.terminal.session.seed_links import find_seed_link
from tripeaks_server.cli.policies import statistics
from tripeaks_server.offline import deal

FIRST = "def choose(board):\n    return board.legal[0]\n"


def write(folder, files):
    for name, source in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(source)
    return list(files)


def evaluate(folder, files, *flags):
    run = tripeaks("evaluate", *write(folder, files), "--seed", "S", "--json", *flags, cwd=folder)
    found = json.loads(run.stdout)
    return run, found, {row["name"]: row for row in found["policies"]}


def first_wins(n):
    return deal(f"S/{n}").play(lambda board: board.legal[0]).board.status == "won"


def test_a_fault_loses_only_its_deal_and_a_broken_file_only_itself(tmp_path):
    wins = [n for n in range(1, 13) if first_wins(n)]
    faults = {
        "raises": ("1 / 0", "raised ZeroDivisionError", 'raises.py", line 4'),
        "exits": ("sys.exit(3)", "raised SystemExit", "sys.exit(3)"),
        "dies": ("os._exit(7)", "ended its process, with status 7", ""),
        "hangs": ("re.match('(a+)+b', 'a' * 99)", "took too long", 'hangs.py", line 4'),
        "cheats": ("return 'draw'", "made an illegal move", "'draw' is not one of board.legal"),
    }
    on_one_deal = f"board.race == {deal(f'S/{wins[0]}').board.race!r}"
    files = {
        f"{name}.py": f"import os, re, sys\ndef choose(board):\n    if {on_one_deal}:\n"
        f"        {line}\n    return board.legal[0]\n"
        for name, (line, _, _) in faults.items()
    }
    files |= {"syntax.py": "def choose(:", "empty.py": "", "stalls.py": "while True: pass"}
    files |= {"a/bot.py": "from helper import choose", "b/bot.py": "from helper import choose"}
    noisy = f"import os\nprint('hello')\nos.write(1, b'there')\n{FIRST}"
    write(tmp_path, {"a/helper.py": noisy, "b/helper.py": "def choose(board): pass"})
    run, _, rows = evaluate(tmp_path, files, "--deals", 12, "--timeout", 1, "--files-only")

    for name, (_, cause, detail) in faults.items():
        [fault] = rows[name]["faults"]
        assert (fault["cause"], fault["seeds"]) == (cause, [f"S/{wins[0]}"])
        assert detail in fault["detail"]
        assert "tripeaks_server" not in fault["detail"]
        assert rows[name]["wins"] == len(wins) - 1
    assert (rows["a/bot.py"]["wins"], rows["b/bot.py"]["wins"]) == (len(wins), 0)
    assert run.returncode == 1
    for said in (
        "hello",
        "syntax.py can't be loaded: it raised SyntaxError",
        "empty.py can't be loaded: it defines no function choose(board)",
        "stalls.py can't be loaded: it took too long",
    ):
        assert said in run.stderr


def test_a_run_repeats_and_its_ceiling_and_worst_losses_are_the_solvers(tmp_path):
    source = (
        "import random\ndef choose(board):\n"
        "    moves = {str(move): move for move in board.legal[:-1] or board.legal}\n"
        "    return moves[random.choice(list(set(moves)))]\n"
    )
    runs = [
        evaluate(tmp_path, {"chance.py": source}, "--deals", 20, "--game", "golf") for _ in "12"
    ]
    (_, found, rows), (_, again, rows_again) = runs
    assert rows["chance"] | {"move_ms": 0} == rows_again["chance"] | {"move_ms": 0}
    assert found["comparisons"] == again["comparisons"]
    winnable = [f"S/{n}" for n in range(1, 21) if deal(f"S/{n}", "golf").solve().winnable]
    counts = {"winnable": len(winnable), "unwinnable": 20 - len(winnable), "unknown": 0}
    assert found["ceiling"] == counts
    assert len(rows["chance"]["worst_losses"]) == 3
    for loss in rows["chance"]["worst_losses"]:
        link = find_seed_link(loss["link"])
        assert (link.game, link.seed) == ("golf", loss["seed"])
        assert link.seed in winnable


def test_moving_for_ever_loses_and_unsolved_deals_are_not_called_lost(tmp_path):
    flags = "--game", "triple_scorpion", "--deals", 2, "--files-only"
    _, found, rows = evaluate(tmp_path, {"first.py": FIRST}, *flags)
    assert rows["first"]["faults"][0]["cause"] == "was still moving after 2,000 moves"
    assert found["ceiling"] == {"winnable": 0, "unwinnable": 0, "unknown": 2}


def test_the_example_beats_casual():
    run = tripeaks("evaluate", "lookahead.py", "--deals", 200, cwd=DOCS.parent / "clients/examples")
    assert (run.returncode, run.stderr) == (0, "")
    assert "lookahead beats casual" in run.stdout


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_run_leaves_no_process(stop, tmp_path):
    source = "def choose(board):\n    print('thinking')\n    while True: pass"
    command = [*TRIPEAKS, "evaluate", *write(tmp_path, {"slow.py": source}), "--timeout", "60"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        assert "thinking" in process.stderr.readline()
        started = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(stop)
        assert "Traceback" not in process.communicate(timeout=30)[1]

    def is_alive(child):
        with contextlib.suppress(psutil.NoSuchProcess):
            return child.status() != psutil.STATUS_ZOMBIE

    wait_for(lambda: not any(map(is_alive, started)), "the workers to end")


def test_the_test_is_exact_and_the_intervals_cover_the_truth():
    assert statistics.p_value(2, 10) == pytest.approx(2 * (1 + 12 + 66) / 2**12)
    assert statistics.p_value(0, 0) == 1
    n, first, second = 100, 0.2, 0.1
    rate = lead = 0
    for a in range(n + 1):
        low, high = statistics.share_interval(a, n)
        rate += comb(n, a) * first**a * (1 - first) ** (n - a) * (low <= first <= high)
        for b in range(n + 1 - a):
            low, high = statistics.lead_interval(a, b, n)
            chance = comb(n, a) * comb(n - a, b) * first**a * second**b * 0.7 ** (n - a - b)
            lead += chance * (low <= first - second <= high)
    assert (rate, lead) == pytest.approx((0.95, 0.95), abs=0.015)


def test_links_leave_out_a_proxys_password(tmp_path):
    flags = "--deals", 1, "--files-only", "--url", "https://ann:sesame@cards.example.org/"
    run, _, rows = evaluate(tmp_path, {"raises.py": "def choose(board): 1 / 0"}, *flags)
    assert rows["raises"]["faults"][0]["link"].startswith("https://cards.example.org/seed/")
    assert "sesame" not in run.stdout + run.stderr
