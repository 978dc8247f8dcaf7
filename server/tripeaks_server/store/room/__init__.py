"""Rooms, their deadlines and tables, and each player's list of them."""
