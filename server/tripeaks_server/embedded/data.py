"""The data folder: its lock, its free room, its socket, and the note of which program wrote it."""

import errno
import hashlib
import json
import os
import socket
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import platformdirs
import psutil

from tripeaks_server.embedded.errors import OR_YOUR_OWN, EmbeddedRedisError
from tripeaks_server.embedded.locks import try_lock

# macOS and the BSDs allow 104 bytes, the closing zero included; Linux allows 108.
LONGEST_SOCKET_PATH = 103
WRITER_FILE = "written-by.json"
# A link to a socket that is not beside the data, for commands whose temporary folder differs.
SOCKET_LINK = "socket-elsewhere"
# The Docker image sets this to its data folder, which dies with the container unless it is mounted.
VOLUME_VARIABLE = "TRIPEAKS_VOLUME"
TRIAL_FILE = "room-check"
# With less room than this, Redis would die again within a few races.
LEAST_ROOM_BYTES = 2**20


class InUse(EmbeddedRedisError):
    """Another process holds the data folder."""


def default_data_dir() -> Path:
    return platformdirs.user_data_path("tripeaks")


def redis_folder(data_dir: Path) -> Path:
    return data_dir / "redis"


@contextmanager
def claim(data_dir: Path) -> Iterator[Path]:
    """Lock `data_dir`, and give the private folder in it where Redis keeps its files.

    Two servers on one append-only file would merge their histories.
    """
    _refuse_a_missing_volume(data_dir)
    try:
        folder = redis_folder(data_dir)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = (folder / "lock").open("a+")
    except OSError as error:
        raise unusable(data_dir, error) from error
    with lock:
        if not try_lock(lock):
            lock.seek(0)
            holder = lock.read().strip()
            raise InUse(
                f"Another tripeaks server{f' (process {holder})' if holder else ''} is using "
                f"{data_dir}. Stop it, or pass --data-dir to use another folder."
            )
        lock.truncate(0)
        os.write(lock.fileno(), str(os.getpid()).encode())
        yield folder.resolve()


def _refuse_a_missing_volume(data_dir: Path) -> None:
    volume = os.environ.get(VOLUME_VARIABLE)
    if not volume or not data_dir.is_relative_to(volume):
        return
    if volume not in (mount.mountpoint for mount in psutil.disk_partitions(all=True)):
        raise EmbeddedRedisError(
            f"No volume is mounted at {volume}, so every player and race would be lost with this "
            f"container. Give `docker run` the option `-v tripeaks:{volume}`, {OR_YOUR_OWN}. "
            "For data that you mean to throw away, set TRIPEAKS_DATA_DIR=/tmp/tripeaks."
        )


def _means_full(error: OSError) -> bool:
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
    """Redis's log can't tell this, since it is on the same disk."""
    try:
        check_room(folder)
    except OSError as error:
        return _means_full(error)
    return False


def unusable(data_dir: Path, error: OSError) -> EmbeddedRedisError:
    if _means_full(error):
        return EmbeddedRedisError(
            f"The disk that holds {data_dir} is full ({error.strerror}). "
            "Make room, or pass --data-dir with a folder on another disk."
        )
    return EmbeddedRedisError(
        f"Cannot keep data in {data_dir}: {error.strerror or error}. "
        "Pass --data-dir with a folder that you can write to."
    )


@contextmanager
def private_socket(folder: Path) -> Iterator[Path]:
    """A socket path that only this user can reach, and that is the same on every run.

    It is beside the data, unless that path is too long or its file system has no sockets.
    """
    for path in _socket_paths(folder):
        if len(bytes(path)) <= LONGEST_SOCKET_PATH and _can_listen_privately(path):
            break
    else:
        raise EmbeddedRedisError(
            f"There is no private place for Redis's socket in {folder} or the temporary folder. "
            f"Pass a shorter --data-dir, {OR_YOUR_OWN}."
        )
    link = folder / SOCKET_LINK
    with suppress(OSError):
        link.unlink(missing_ok=True)
        if not path.is_relative_to(folder):
            link.symlink_to(path)
    try:
        yield path
    finally:
        with suppress(OSError):
            link.unlink(missing_ok=True)
            path.unlink(missing_ok=True)
            path.parent.rmdir()


def find_socket(folder: Path) -> Path | None:
    """The socket of the Redis that runs on `folder`, once that has loaded its data."""
    for path in ((folder / SOCKET_LINK).resolve(), *_socket_paths(folder)):
        with suppress(OSError):
            # Anybody can make a folder of the right name in /tmp.
            if path.is_socket() and _is_private(path.parent, (folder / "lock").stat().st_uid):
                return path
    return None


def _socket_paths(folder: Path) -> list[Path]:
    name = f"tripeaks-{hashlib.sha256(bytes(folder)).hexdigest()[:16]}"
    homes = (folder / "run", Path(tempfile.gettempdir(), name), Path("/tmp", name))
    return [home / "redis.sock" for home in homes]


def _is_private(home: Path, owner: int) -> bool:
    found = home.lstat()
    return stat.S_ISDIR(found.st_mode) and found.st_uid == owner and not found.st_mode & 0o077


def _can_listen_privately(path: Path) -> bool:
    try:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        if not _is_private(path.parent, os.geteuid()):
            return False
        path.unlink(missing_ok=True)
        with socket.socket(socket.AF_UNIX) as trial:
            trial.bind(bytes(path))
        path.unlink()
    except OSError:
        return False
    return True


@dataclass(frozen=True)
class Writer:
    """The program that last had a folder's data open."""

    version: str | None
    path: str

    @classmethod
    def of(cls, folder: Path) -> "Writer | None":
        try:
            return cls(**json.loads((folder / WRITER_FILE).read_bytes()))
        except (OSError, ValueError, TypeError):
            return None

    def record(self, folder: Path) -> None:
        """Notes this writer in the folder. The note only improves a message, so errors pass."""
        note = folder / WRITER_FILE
        draft = note.with_suffix(".new")
        with suppress(OSError):
            draft.write_text(json.dumps(asdict(self)))
            draft.replace(note)
