"""Copying all of a server's keys to a file and back, whatever kind of Redis holds them."""
