"""On release 1's Python SDK: races in each room whose code it reads, and prints who was there."""

import sys

import tripeaks_client
from tripeaks_client import Client

assert not hasattr(tripeaks_client.Connection, "free_seat"), "this is not release 1"

with Client(*sys.argv[1:]) as client:
    for code in sys.stdin:
        with client.join(code) as seat:
            print("joined", flush=True)
            board = seat.wait_for_board(60)
            while board.legal:
                board = seat.move(board.legal[0])
            results = seat.wait_for_results(60)
            names = {racer.id: racer.name for racer in seat.room.race.racers}
        assert client.get_history().races[0].result in results
        client.get_snapshot(code), client.get_records(), client.get_rivals(), client.export_me()
        print(",".join(names[result.player] for result in results), flush=True)
