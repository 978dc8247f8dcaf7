"""Version 1 of the wire protocol: every message in and out, as a pydantic model."""
