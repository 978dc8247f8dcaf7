"""A process for one policy, so that whatever its code does costs no more than the call in hand.

It guards against accidents, and is no sandbox.
"""

import contextlib
import faulthandler
import gc
import multiprocessing
import os
import random
import signal
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable, Iterator, Sequence
from multiprocessing import forkserver
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from time import perf_counter
from types import ModuleType
from typing import Any, TypeVar, cast

import psutil

from tripeaks_protocol.games import AnyBoard, AnyMove
from tripeaks_server.cli.signals import handling
from tripeaks_server.games.interface import IllegalMove, Policy

A = TypeVar("A")
T = TypeVar("T")

HUNG = "took too long"
_PROCESSES: Any = multiprocessing.get_context("spawn" if os.name == "nt" else "forkserver")
_OUR_CODE = str(Path(__file__).parents[2]) + os.sep
_MOVES_TO_LOAD = 3
"""A file may take as long to load as to make this many moves."""
_BATCH = 200
_REWIND_S = 0.05
_LONGEST_DETAIL = 4000


class Fault(Exception):
    """What a policy did wrong: a `cause` that many deals may share, and this one's `detail`."""

    def __init__(self, cause: str, detail: str = "") -> None:
        super().__init__(cause, detail)
        self.cause, self.detail = cause, detail.rstrip()[-_LONGEST_DETAIL:]

    def described(self, subject: str) -> str:
        """For a terminal, which must not obey the control characters in a policy's own text."""
        lines = [f"{subject} {self.cause}.", *(f"    {line}" for line in self.detail.splitlines())]
        return "\n".join("".join(c if c.isprintable() else " " for c in line) for line in lines)


class Unloadable(Fault):
    """The file gave no `choose`."""


def prepare() -> None:
    """Call it once, from the main thread, before any worker is used."""
    # With a fixed hash, a policy goes through a set of cards in the same order on every run.
    # With a safe path, a random.py in the current folder does not replace Python's own.
    os.environ.update(PYTHONHASHSEED="0", PYTHONSAFEPATH="1")
    if os.name != "nt":
        forkserver.set_forkserver_preload([f"{__package__}.jobs"])
        with handling(cast(Any, signal.SIG_IGN), ["SIGINT"]):
            forkserver.ensure_running()


class Worker:
    """Starts its process when first called, and again after a call that ended it."""

    def __init__(self, file: Path | None, timeout_s: float) -> None:
        self._file, self._timeout_s = file, timeout_s
        self._process: BaseProcess | None = None
        self._lock = threading.Lock()
        self._is_closed = False

    def load(self) -> None:
        """Raises `Unloadable`."""
        with self._lock:
            if self._is_closed:
                raise Unloadable("was stopped")
            if self._process:
                return
            handle, name = tempfile.mkstemp(prefix="tripeaks-")
            os.close(handle)
            self._last_words = Path(name)
            self._pipe, theirs = _PROCESSES.Pipe()
            arguments = theirs, self._file, self._timeout_s, self._last_words
            process = _PROCESSES.Process(target=_serve, args=arguments)
            with theirs:
                process.start()
            self._process, self._ended = process, process.sentinel
        if isinstance(fault := self._answer(), Fault):
            self._stop()
            raise Unloadable(fault.cause, fault.detail)

    def map(self, job: Callable[["Watched", A], T], items: Sequence[A]) -> Iterator[T | Fault]:
        """Runs the job on each item, in the process. If you stop early, `close` the worker."""
        done = 0
        while done < len(items):
            self.load()
            # Work goes in batches, so that the process need not wait for us between two games.
            batch = items[done : done + _BATCH]
            with contextlib.suppress(OSError):  # If the process has died, `_answer` tells how.
                self._pipe.send((job, batch))
            for _ in batch:
                yield self._answer()
                done += 1
                if not self._process:
                    break

    def close(self) -> None:
        """Any thread may call it. A call under way then fails."""
        self._is_closed = True
        self._stop()

    def _answer(self) -> Any:
        with contextlib.suppress(EOFError, OSError):
            if self._pipe in wait([self._pipe, self._ended]):
                return self._pipe.recv()
        status, dump = self._stop()
        # The dump goes from the innermost call outwards, and so ends with our own code.
        frames = dump.partition(f'  File "{_OUR_CODE}')[0]
        if dump.startswith("Timeout"):
            return Fault(HUNG, "Still running at (most recent call first):\n" + _frames_in(frames))
        return Fault(f"ended its process, with status {status}", frames)

    def _stop(self) -> tuple[int | None, str]:
        """Ends the process and any that it started. Gives its exit status and its last words."""
        with self._lock:
            process, self._process = self._process, None
            if process is None:
                return None, ""
            with contextlib.suppress(psutil.Error):
                for child in psutil.Process(process.pid).children(recursive=True):
                    child.kill()
            process.kill()
            process.join()
            dump = ""
            with contextlib.suppress(FileNotFoundError):
                dump = self._last_words.read_text(errors="replace")
                self._last_words.unlink()
            return process.exitcode, dump


def _frames_in(dump: str) -> str:
    return "\n".join(line for line in dump.splitlines() if line.startswith("  "))


class Watched:
    """A policy in its worker's process. Its moves are timed, and one that hangs ends the process.

    The watchdog is faulthandler's, as it needs no lock of Python's and so works during a C call.
    """

    def __init__(self, timeout_s: float, last_words: int) -> None:
        self.policy: Policy = lambda board: None
        self.thought_s = 0.0
        self._timeout_s, self._last_words = timeout_s, last_words
        self._wound_at = 0.0

    def choose(self, board: AnyBoard) -> AnyMove | None:
        began = perf_counter()
        # Winding starts a thread, which costs more than most moves do.
        if began - self._wound_at > _REWIND_S:
            self.wind()
            began = self._wound_at = perf_counter()
        move = self.policy(board)
        self.thought_s += perf_counter() - began
        return move

    def wind(self, moves: int = 1) -> None:
        limit_s = self._timeout_s * moves + _REWIND_S
        faulthandler.dump_traceback_later(limit_s, exit=True, file=self._last_words)

    def rest(self) -> None:
        faulthandler.cancel_dump_traceback_later()
        self._wound_at = 0.0


def _serve(pipe: Connection, file: Path | None, timeout_s: float, last_words: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # What a policy prints goes to standard error, since standard output holds the results.
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    dump = os.open(last_words, os.O_WRONLY)
    faulthandler.enable(dump)
    watched = Watched(timeout_s, dump)
    gc.freeze()  # Collecting would only copy the memory that is shared with other workers.
    job, batch = _load, [file]
    with contextlib.suppress(EOFError, OSError):
        while True:
            for item in batch:
                try:
                    answer = job(watched, item)
                except BaseException as error:
                    answer = _as_fault(error)
                pipe.send(answer)
            watched.rest()
            job, batch = pipe.recv()
    # The command was killed, so it can't tidy up. No thread of the policy's may keep us here.
    last_words.unlink(missing_ok=True)
    os._exit(0)


def _load(watched: Watched, file: Path | None) -> Any:
    if file is None:
        return
    watched.wind(_MOVES_TO_LOAD)
    random.seed(0)
    sys.argv = [str(file)]
    sys.path.insert(0, str(file.resolve().parent))
    module = sys.modules["__policy__"] = ModuleType("__policy__")
    module.__file__ = str(file.absolute())
    exec(compile(file.read_bytes(), module.__file__, "exec"), vars(module))
    if not callable(getattr(module, "choose", None)):
        raise Fault("defines no function choose(board)")
    watched.policy = module.choose


def _as_fault(error: BaseException) -> Fault:
    if isinstance(error, Fault):
        return error
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(_OUR_CODE)]
    if isinstance(error, IllegalMove) and not report.stack:
        return Fault("made an illegal move", str(error))
    return Fault(f"raised {type(error).__name__}", "".join(report.format()))
