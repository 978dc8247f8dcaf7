"""Tells when the disk is full. Redis's log can't, since it is on the same disk."""

import errno
import os
from pathlib import Path

TRIAL_FILE = "room-check"
# With less room than this, Redis would die again within a few races.
LEAST_ROOM_BYTES = 2**20


def means_full(error: OSError) -> bool:
    return error.errno in (errno.ENOSPC, errno.EDQUOT)


def check_room(folder: Path) -> None:
    """Raises OSError if the disk is full. It tries a write: free-space figures ignore quotas."""
    trial = folder / TRIAL_FILE
    try:
        # The bytes are random, so that a file system that compresses has to store them all.
        trial.write_bytes(os.urandom(LEAST_ROOM_BYTES))
    finally:
        trial.write_bytes(b"")


def is_full(folder: Path) -> bool:
    try:
        check_room(folder)
    except OSError as error:
        return means_full(error)
    return False
