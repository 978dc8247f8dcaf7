"""What a server tells of itself."""

from operator import not_

from pydantic import Field

from tripeaks_protocol.base import Model

TOKEN_HEADER = "Tripeaks-Token"
ACCESS_CODE_HEADER = "Tripeaks-Access-Code"
LOAD_TEST_HEADER = "Tripeaks-Load-Test-Key"


class ServerInfo(Model):
    """Which release the server runs, and where invites should point."""

    version: str
    """Like `2.0.0`, as `tripeaks --version` prints it."""
    public_url: str | None
    """The operator's choice, which always wins.

    With `--share` it is the tunnel's address, which can change, and is null while there is none.
    """
    network_url: str | None
    """The server's address on its own network, told only to clients that call it `localhost`.

    If both are null for such a client, nobody on another device can reach the server.
    """
    private: bool = Field(default=False, exclude_if=not_)
    """Whether it needs an access code. Left out if it does not."""
