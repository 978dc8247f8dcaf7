"""Each code's cause and remedy is the same in `/docs` and in docs/protocol.md."""

import html
import re

from tests.support.docs import DOCS
from tripeaks_protocol.advice import CLOSE_ADVICE, ERROR_ADVICE
from tripeaks_protocol.errors import CloseCode, ErrorCode
from tripeaks_server.gateway.specs.reference import reference


def rows_under(heading):
    """The cells of the guide's table, without their links."""
    guide = re.sub(r"\[([^]]+)\]\([^)]+\)", r"\1", (DOCS / "protocol.md").read_text("utf-8"))
    [table] = (block for block in guide.split("\n\n") if block.startswith(f"| {heading} |"))
    return [line.strip("| ").split(" | ") for line in table.splitlines()[2:]]


def test_the_guide_gives_every_code_its_advice():
    errors = [[f"`{code}`", str(code.http_status), *ERROR_ADVICE[code]] for code in ErrorCode]
    assert rows_under("code") == errors
    assert rows_under("close code") == [[f"{code:d}", *CLOSE_ADVICE[code]] for code in CloseCode]


def test_the_reference_gives_every_code_its_advice():
    page = re.sub("</?code>", "`", reference())
    shown = {
        code: tuple(map(html.unescape, re.findall(r"<td[^>]*>(.*?)</td>", row)))
        for code, row in re.findall(r'<tr id="(?:error|close)-(\w+)">(.*?)</tr>', page)
    }
    assert shown == {str(code): advice for code, advice in (ERROR_ADVICE | CLOSE_ADVICE).items()}
