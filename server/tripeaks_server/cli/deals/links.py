"""Fetching a replay by the link of its page, or of the API."""

import asyncio
import os
import re
from urllib.parse import quote

import click
import httpx
from pydantic import ValidationError

from tripeaks_client import BadUrl
from tripeaks_client.address import Address
from tripeaks_protocol.errors import ErrorCode
from tripeaks_protocol.messages import Problem
from tripeaks_protocol.refusal import quoted
from tripeaks_protocol.server import ACCESS_CODE_HEADER

PATIENCE_SECONDS = 30
# A full room whose racers all make the most moves allowed comes to about 9 MB.
MOST_BYTES = 32 * 2**20

_LINK = re.compile(r"(\w+://[^/?#]+[^?#]*?)/(?:replay|v1/races)/([\w-]+)/?(?:[?#].*)?")
_CREDENTIALS = re.compile(r"(?<=://)[^/?#]*@")
_LONGEST_QUOTE = 300


def fetch_replay(link: str) -> tuple[str, bytes]:
    """Returns the address that was fetched, in a form fit for messages, and its body."""
    found = _LINK.fullmatch(link)
    try:
        address = Address(found[1]) if found else None
    except BadUrl:
        address = None
    if found is None or address is None:
        raise click.ClickException(
            f"{quoted(_CREDENTIALS.sub('', link), _LONGEST_QUOTE)} is not a replay's link, "
            "such as https://HOST/replay/ID or https://HOST/v1/races/ID"
        )
    url = f"{address.url}/v1/races/{found[2]}"
    name = _CREDENTIALS.sub("", url)
    try:
        response, body = asyncio.run(_get(url, address))
    except TimeoutError:
        raise click.ClickException(f"{name} did not answer within {PATIENCE_SECONDS} s") from None
    except (httpx.RequestError, httpx.InvalidURL) as error:
        why = str(error) or type(error).__name__
        raise click.ClickException(f"can't reach {name}: {why}") from None
    if len(body) > MOST_BYTES:
        raise click.ClickException(f"{name} is too large for a replay: over {MOST_BYTES:,} bytes")
    if not response.is_success:
        raise click.ClickException(f"{name}: {_why_not(response, body)}")
    return name, body


async def _get(url: str, address: Address) -> tuple[httpx.Response, bytes]:
    """Stops reading once the body is too large."""
    body = bytearray()
    code = os.environ.get("TRIPEAKS_ACCESS_CODE")
    headers = {ACCESS_CODE_HEADER: quote(code, errors="replace")} if code else {}
    async with (
        # httpx's own timeouts are for each read, so a trickle would outlast them.
        asyncio.timeout(PATIENCE_SECONDS),
        httpx.AsyncClient(timeout=None, **address.http_options()) as client,
        client.stream("GET", url, headers=headers) as response,
    ):
        async for chunk in response.aiter_bytes():
            body += chunk
            if len(body) > MOST_BYTES:
                break
    return response, bytes(body)


def _why_not(response: httpx.Response, body: bytes) -> str:
    if response.has_redirect_location:
        return f"it has moved to {quoted(response.headers['Location'], _LONGEST_QUOTE)}"
    try:
        problem = Problem.model_validate_json(body)
    except ValidationError:
        return f"the answer was HTTP {response.status_code}, and not a Tri Peaks server's"
    why = f"the server refused: {quoted(problem.detail, _LONGEST_QUOTE)} (HTTP {problem.status})"
    if problem.code == ErrorCode.DEAL_NOT_OPEN:
        return f"{why}. A link is fetched as a stranger would, without your token."
    if problem.code == ErrorCode.PRIVATE_SERVER:
        return f"{why}. Put it in TRIPEAKS_ACCESS_CODE."
    return why
