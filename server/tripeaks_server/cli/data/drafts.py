"""Writing a file so that a failure, a kill or a power cut leaves the earlier one, and no litter."""

import os
import secrets
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_DRAFT_NAME = ".tripeaks-backup-{}.part"
_ABANDONED_AFTER_S = 3600


@contextmanager
def replacing(file: Path) -> Iterator[BinaryIO]:
    """A private draft, which takes the file's place once it is whole and on the disk.

    Until then it has no name, so the system removes it however this process ends.
    """
    _remove_abandoned_drafts(file.parent)
    named = file.with_name(_DRAFT_NAME.format(secrets.token_hex(8)))
    try:
        with _open_nameless(file.parent) as draft:
            yield draft
            _give_name(draft, named)
        named.replace(file)
    finally:
        named.unlink(missing_ok=True)
    # This makes the new name outlast a power cut, where a folder can be synced at all.
    with suppress(OSError):
        folder = os.open(file.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _open_nameless(folder: Path) -> BinaryIO:
    try:
        return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_RDWR, 0o600), "w+b")
    except (AttributeError, OSError):
        # Only Linux has O_TMPFILE, and not on every file system. This kind can't be linked.
        return tempfile.TemporaryFile(dir=folder)


def _give_name(draft: BinaryIO, name: Path) -> None:
    draft.flush()
    os.fsync(draft.fileno())
    try:
        # Without a `src_dir_fd`, Python would link the symbolic link in /proc, and not its file.
        os.link(f"/proc/self/fd/{draft.fileno()}", name, src_dir_fd=draft.fileno())
    except (NotImplementedError, OSError):
        draft.seek(0)
        with open(name, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as copy:
            shutil.copyfileobj(draft, copy)
            copy.flush()
            os.fsync(copy.fileno())


def _remove_abandoned_drafts(folder: Path) -> None:
    """A kill can still come between naming a draft and moving it. A new one may be in use."""
    for draft in folder.glob(_DRAFT_NAME.format("*")):
        with suppress(OSError):
            if draft.stat().st_mtime < time.time() - _ABANDONED_AFTER_S:
                draft.unlink()
