"""Adds the protocol's models to the SDK's wheel and sdist."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PROTOCOL = "tripeaks_protocol"


class IncludeProtocol(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        in_sdist = Path(self.root, PROTOCOL)
        in_repository = Path(self.root, "../../protocol", PROTOCOL).resolve()
        source = in_sdist if in_sdist.is_dir() else in_repository
        if not source.is_dir():
            raise FileNotFoundError(f"{source} is missing: build the SDK in a whole clone")
        build_data["force_include"][str(source)] = PROTOCOL
