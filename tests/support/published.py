"""The schema that client authors are given."""

import json
from pathlib import Path

import jsonschema_rs

SPEC = Path(__file__).parents[2] / "protocol" / "spec"
_DEFINITIONS = json.loads((SPEC / "frames.schema.json").read_text("utf-8"))["$defs"]

COMMAND = jsonschema_rs.validator_for({"$ref": "#/$defs/Command", "$defs": _DEFINITIONS})
MESSAGE = jsonschema_rs.validator_for({"$ref": "#/$defs/Message", "$defs": _DEFINITIONS})
