"""Serving under a path such as /cards, which is the path of `--public-url`.

Routes know nothing of it. Pages name every file with the prefix, and it is taken off here if no
proxy has done so, which keeps the server working at its own port too.
"""

from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send


def under(prefix: str, app: ASGIApp) -> ASGIApp:
    async def prefixed(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_redirects_under_prefix(message: Message) -> None:
            if message["type"] == "http.response.start" and 300 <= message["status"] < 400:
                headers = MutableHeaders(scope=message)
                if location := headers.get("location"):
                    # With no scheme or host, which a proxy may have changed.
                    target = urlsplit(location)._replace(scheme="", netloc="")
                    headers["location"] = prefix + target.geturl()
            await send(message)

        if f"{scope.get('path')}/".startswith(f"{prefix}/"):
            scope["path"] = scope["path"].removeprefix(prefix) or "/"
        await app(scope, receive, send_redirects_under_prefix if scope["type"] == "http" else send)

    return prefixed if prefix else app
