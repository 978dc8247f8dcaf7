"""Rooms: what people ask of them, and the one path by which they change."""
