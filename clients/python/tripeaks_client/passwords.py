"""A proxy's password, given in an address as in `https://user:password@host/`."""

import re
from base64 import b64encode
from urllib.parse import unquote

# People don't escape their passwords, so one may hold "@", "/" or "#". It ends at the last "@"
# before any query. Digits and then a slash are a port, as in `host:8000/`.
_LOGIN = re.compile(r"(?:^|(?<=://))([^\s:/\[]+:(?!\d*/)(?:(?!\?\w+=)\S)*)@")


def without_password(text: str) -> str:
    """An address or a link that is safe to show, save or share."""
    return _LOGIN.sub("", text.strip(), count=1)


def password_header(text: str) -> dict[str, str]:
    """The header that gives the proxy its password. Empty if the address has none."""
    login = _LOGIN.search(text.strip())
    if login is None:
        return {}
    return {"Authorization": f"Basic {b64encode(unquote(login[1]).encode()).decode()}"}
