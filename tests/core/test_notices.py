"""Notices as they cross pub/sub."""

from tripeaks_server.store.notices import BoardChanged, MovesMade, RoomExpired, decode, encode


def test_a_message_of_several_events_reads_back_whole():
    notices = [
        MovesMade("race", [("ann", 2, '{"n":1}'), ("bob", 15, '{"n":7}')]),
        BoardChanged("race", "cat", 0, '{"n":0}', ""),
        RoomExpired(),
    ]
    assert decode(encode(notices)) == notices


def test_kinds_and_last_fields_from_a_newer_release_are_skipped():
    message = "confetti\tann\nboard\trace\tann\t0\t{}\t{}\tmore"
    assert decode(message) == [BoardChanged("race", "ann", 0, "{}", "{}")]
