"""The public API for playing with no server."""

import pytest

from tests.support.docs import DOCS, code_block
from tripeaks_client import Client
from tripeaks_server.games.catalog import GAMES
from tripeaks_server.offline import IllegalMove, deal


@pytest.mark.parametrize("name", GAMES)
def test_the_boards_are_those_of_a_room_on_the_same_seed(name, server):
    unshared = {"race", "reached_ms", "credit_ms"}
    with Client(server.url) as client:
        client.sign_up("Ann")
        room = client.create_room(game=name, deal={"kind": "seed", "seed": "S/1"}, countdown_s=0)
        seat = client.join(room.code)
        seat.start()
        sent, game = seat.wait_for_board(), deal("S/1", name)
        for _ in range(5):
            assert type(game.board) is type(sent)
            assert game.board.model_dump(exclude=unshared) == sent.model_dump(exclude=unshared)
            sent, game = seat.move(sent.legal[0]), game.after(sent.legal[0])


@pytest.mark.parametrize("name", GAMES)
def test_changing_a_board_changes_no_game(name):
    game = deal(1, name)
    before, board = game.board.model_dump(), game.board
    for move in board.legal:
        vars(move).update(kind="undo", slot=99, to=99)
    for part in vars(board).values():
        if isinstance(part, list):
            part.clear()
    assert game.board.model_dump() == deal(1, name).board.model_dump() == before


@pytest.mark.parametrize("move", ["draw", 0, False, {"kind": "draw"}, deal(1).board.legal])
def test_what_is_no_move_is_illegal(move):
    for name in GAMES:
        with pytest.raises(IllegalMove, match=r"not one of board\.legal"):
            deal(1, name).after(move)


def test_the_solvers_line_wins_and_none_resigns():
    game = deal(1)
    line = iter(game.solve().line)
    assert game.play(lambda board: next(line)).board.status == "won"
    assert game.play(lambda board: None).board.status == "resigned"


def test_a_wrong_name_is_refused():
    with pytest.raises(ValueError, match="only tri_peaks"):
        deal(1, "klondike")
    with pytest.raises(ValueError, match="wrap"):
        deal(1, wrap=True)
    with pytest.raises(ValueError, match="only skilled"):
        deal(1, "triple_scorpion").bot("casual")


def test_the_tutorials_code_runs_and_its_policy_is_the_example(capsys):
    exec(code_block("bots.md", "python", "import deal"), {})
    assert capsys.readouterr().out.split()[0] in ("won", "stuck")
    example = (DOCS.parent / "clients/examples/lookahead.py").read_text("utf-8")
    assert code_block("bots.md", "python", "def chain").strip() in example
