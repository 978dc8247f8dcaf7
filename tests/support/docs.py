"""Commands taken from the docs, so that what a test runs is what an operator is told to."""

import re
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def code_block(page, language, holding=""):
    """The one block in this language on a page that holds this text."""
    blocks = re.findall(
        rf"^```{language}\n(.*?)^```", (DOCS / page).read_text("utf-8"), re.M | re.S
    )
    [block] = (block for block in blocks if holding in block)
    return block


def shell_block(page, holding):
    return code_block(page, "sh", holding)
