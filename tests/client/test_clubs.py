"""A program reads a club's table, and tidies its list of rooms."""

import pytest

from tripeaks_client import Refused


def test_a_club_is_listed_tabled_dropped_and_deleted_by_its_link(new_client, server):
    ann = new_client(server.url, "Ann")
    room = ann.create_room(title="Tuesdays", countdown_s=0, deal={"kind": "random"})
    link = ann.invite_link(room.code)
    seat = ann.join(link)
    seat.start()
    seat.wait_for_board()
    seat.resign()
    seat.wait_for_results()
    after_the_race = seat.room.race.starts_at + 1
    assert [(row.name, row.races) for row in ann.get_table(link, limit=1).rows] == [("Ann", 1)]
    assert ann.get_table(link, since=after_the_race).rows == []
    with pytest.raises(Refused, match="since"):
        ann.get_table(link, since="tonight")
    assert [each.title for each in ann.get_my_rooms().rooms] == ["Tuesdays"]
    assert ann.drop_my_room(link).rooms == []
    ann.delete_room(link)
    with pytest.raises(Refused, match="no room"):
        ann.get_room(link)
