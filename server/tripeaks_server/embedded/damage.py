"""What Redis's log says of a damaged append-only file, and what to do about it."""

import os
import re
import shlex
import shutil
from pathlib import Path

FILES_FOLDER = "appendonlydir"
MANIFEST = "appendonly.aof.manifest"
REPAIR_TOOLS = ["valkey-check-aof", "redis-check-aof"]

_CUT_SHORT = re.compile(r"Truncating the AOF (\S+) at offset")
_GARBLED = re.compile(r"Bad file format reading the append only file (\S+):")


def lost_writes(log: str, folder: Path) -> str | None:
    """A warning for the user, if Redis started by dropping the unfinished end of its file."""
    found = _CUT_SHORT.search(log)
    if found is None:
        return None
    return (
        f"{folder / FILES_FOLDER / found[1]} was cut short, as by a power cut or an unfinished "
        "copy. The last writes were lost, so the latest moves may be missing."
    )


def explain(log: str, folder: Path, binary: Path) -> str | None:
    """The cause and the remedy, if a damaged file kept Redis from starting."""
    found = _GARBLED.search(log) or _CUT_SHORT.search(log)
    if found is None:
        return None
    file = folder / FILES_FOLDER / found[1]
    if not _is_latest(file):
        return (
            f"{file} is damaged. Later files build on it, so no repair can make the data whole. "
            "Restore a backup, or pass --data-dir to start afresh in another folder."
        )
    cause = f"{file} is damaged, so Redis can't load it."
    tool = _repair_tool(binary)
    if tool is None:
        return f"{cause} Install {' or '.join(REPAIR_TOOLS)}, and start again to see how to use it."
    return (
        f"{cause} This command keeps a copy of the data in {folder / 'damaged-*'}, "
        "and then drops every write from the damage on:\n"
        f"  {_repair_command(tool, file, folder)}\n"
        "Run it, and start the server again if it has stopped."
    )


def _is_latest(file: Path) -> bool:
    """Whether Redis loads `file` last. The manifest lists the files in that order."""
    manifest = file.with_name(MANIFEST)
    return manifest.exists() and re.findall(r"\bfile (\S+)", manifest.read_text())[-1] == file.name


def _repair_tool(binary: Path) -> Path | None:
    """The repair tool that came with `binary`, which need not be on PATH, or else any other."""
    for place in (binary.parent, binary.resolve().parent, None):
        for name in REPAIR_TOOLS:
            if found := shutil.which(name, path=place):
                return Path(found).absolute()
    return None


def _repair_command(tool: Path, file: Path, folder: Path) -> str:
    files = file.parent
    # Given the manifest, Valkey 9's tool rejects a restored backup. Given the file, Redis 7.0's
    # takes it for a manifest if any value in it begins with "file".
    target = file if tool.name.startswith("valkey") else files / MANIFEST
    return (
        f'cp -Rp {_shell_word(files)} "$(mktemp -d {_shell_word(folder / "damaged-XXXXXX")})" && '
        f"echo y | {_shell_word(tool)} --fix {_shell_word(target)}"
    )


def _shell_word(path: Path) -> str:
    if str(path).isprintable():
        return shlex.quote(str(path))
    # A tab, a line end or a byte that is not text would not survive being shown and pasted.
    octal = "".join(f"\\{byte:03o}" for byte in os.fsencode(path))
    return f"\"$(printf '{octal}')\""
