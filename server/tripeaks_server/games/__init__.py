"""The rules of the games. Everything here is pure."""
