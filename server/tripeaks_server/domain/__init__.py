"""Deals, boards, races and rooms: pure transitions, with the time passed in."""
