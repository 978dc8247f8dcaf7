"""Policies: files that define `choose(board)`, to be judged offline or raced."""
