"""Every release must restore version 1. When this fails, mend the code and never the sample."""

import contextlib
import io
from pathlib import Path

import pytest

from tests.support.backups import run
from tests.support.dumps import dump_of
from tripeaks_server.store.backup.file import Backup, BadFile

SAMPLE = Path(__file__).with_name("sample.backup")
IN_2100 = 4_102_444_800_000


def test_the_sample_restores(own_redis):
    assert "2026-03-01 09:30 UTC" in run("restore", SAMPLE, "--redis-url", own_redis.url)
    assert own_redis.client.pexpiretime("tp1:{ledger}:string") == IN_2100
    own_redis.client.persist("tp1:{ledger}:string")
    assert dump_of(own_redis.client) == {
        "tripeaks:{ledger}:format": {"string": "2"},
        "tp1:{ledger}:string": {"string": 'Zoë 🂡\n"quoted"'},
        "tp1:{ledger}:continued": {"list": ["a", "b", "a"]},
        "tp1:{p0.49}:replaced": {"hash": {"new": "2"}},
        "tp1:{p0.49}:set": {"set": ["a", "b"]},
        "tp1:{p1.46}:zset": {"zset": {"low": -1, "high": 1_772_357_400_000}},
    }


def test_no_flipped_bit_or_cut_goes_unseen_unless_it_changes_nothing():
    def read(data):
        backup = Backup(io.BytesIO(data))
        return backup.head, list(backup.pieces())

    whole = SAMPLE.read_bytes()
    meant = read(whole)
    for at, byte in enumerate(whole):
        with pytest.raises(BadFile):
            read(whole[:at])
        for bit in range(8):
            with contextlib.suppress(BadFile):
                assert read(whole[:at] + bytes([byte ^ 1 << bit]) + whole[at + 1 :]) == meant
