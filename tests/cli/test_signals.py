"""How commands take being asked to stop."""

import signal

from tripeaks_server.cli.signals import handling


def test_a_command_under_nohup_outlives_its_terminal():
    heard = []
    with handling(signal.SIG_IGN, ["SIGHUP"]), handling(lambda number, _: heard.append(number)):
        signal.raise_signal(signal.SIGHUP)
        signal.raise_signal(signal.SIGTERM)
    assert heard == [signal.SIGTERM]
