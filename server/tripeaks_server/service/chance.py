"""Where the server's randomness comes from."""

import secrets


def new_secret() -> str:
    """128 bits: a few face-up cards would give away any seed that can be guessed."""
    return secrets.token_hex(16)
