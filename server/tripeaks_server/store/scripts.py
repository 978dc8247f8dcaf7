"""Loading the Lua scripts."""

import hashlib
from importlib.resources import files
from typing import Literal

Flag = Literal["", "allow-oom", "no-writes"]


class Script:
    """A file of `lua/`, after the shared prelude. With no flag, a full Redis refuses it."""

    def __init__(self, name: str, flag: Flag = "") -> None:
        folder = files(__package__) / "lua"
        parts = [(folder / f"{part}.lua").read_text("utf-8") for part in ("prelude", name)]
        self.source = "\n".join([f"#!lua flags={flag}" if flag else "#!lua", *parts])
        self.sha = hashlib.sha1(self.source.encode(), usedforsecurity=False).hexdigest()


NOW = Script("now", "no-writes")
