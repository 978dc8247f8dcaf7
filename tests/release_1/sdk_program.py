"""A program written against release 1's Python SDK. It runs with that release on its path."""

import sys

import tripeaks_client
from tripeaks_client import Client, Closed

url, other_room = sys.argv[1:]
assert not hasattr(tripeaks_client.Connection, "free_seat"), "this is not release 1"


def play_out(seat):
    board = seat.wait_for_board(30)
    while board.legal:
        board = seat.move(board.legal[0])


with Client(url) as ann, Client(url) as bob, Client(url) as eve:
    for client, name in ((ann, "Ann"), (bob, "Bob"), (eve, "Eve")):
        client.sign_up(name)
    series = {"kind": "first_to", "wins": 1}
    code = ann.create_room(countdown_s=0, deal={"kind": "random"}, series=series).code
    host, guest, pest = seats = [client.join(code) for client in (ann, bob, eve)]
    pest.say("boo")
    host.remove_player(pest.you)
    guest.wait_until(lambda: len(guest.room.players) == 2 and not guest.chat, 30)
    try:
        pest.wait_for_board(30)
    except Closed as closed:
        print("removed", closed.close_code)

    host.ready()
    guest.ready()
    play_out(host)
    play_out(guest)
    results = host.wait_for_results(30)
    assert ann.get_replay(host.room.race.id).results == results
    print("places", [result.place for result in results])

    challenge = ann.create_challenge(countdown_s=0, deal={"kind": "random"}).id
    for client in (ann, bob):
        seat = client.join(client.create_attempt(challenge).code)
        seat.start()
        play_out(seat)
        seat.wait_for_results(30)
    print("standings", bob.get_challenge(challenge).total, "history", len(bob.export_me().races))

    seat = bob.join(other_room)
    seat.ready()
    play_out(seat)
    print("in today's kind of room", seat.wait_for_results(30)[0].player == seat.you)
