"""The specs' descriptions as HTML."""

import html
import re


def prose(text: str) -> str:
    """Escapes plain text, in which code stands between backticks."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(text))
