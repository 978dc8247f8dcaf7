"""A bot on the Python SDK. Run `python sdk_bot.py INVITE_LINK`."""

import sys

from tripeaks_client import Client

link = sys.argv[1]
with Client(link) as client:
    client.sign_up("Botty", bot=True)
    seat = client.join(link)
    seat.ready()
    board = seat.wait_for_board()
    while board.legal:
        board = seat.move(board.legal[0])
    for result in seat.wait_for_results():
        print(result.place, result.status, result.cards_left)
