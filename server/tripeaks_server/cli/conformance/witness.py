"""Recording a client's frames, and finding the faults that fail every check."""

from typing import Any

from tripeaks_protocol.errors import ErrorCode

Frame = dict[str, Any]


class Cut(Exception):
    """Raised by a check: the frame is lost, and the socket ends with no goodbye."""


class Fault(Exception):
    """What the client did wrong, and how to `mend` it. By default, the check's advice is given."""

    def __init__(self, what: str, mend: str | None = None) -> None:
        super().__init__(what)
        self.what = what
        self.mend = mend


class Witness:
    """Sees each frame, in the proxy's threads, and gives those to pass on in its place."""

    def __init__(self) -> None:
        self.fault: Fault | None = None
        """The first fault that the client's frames have shown."""
        self.joins = 0
        self.calls_while_down = 0
        self.last_refusal: str | None = None
        self._token: object = None

    def from_client(self, command: Frame) -> list[Frame]:
        if command.get("type") == "join" and command.get("role") != "spectator":
            if self.joins and command.get("token") != self._token:
                self.object_to(
                    "It came back with another token, and so as another player.",
                    "Sign up once, and send that token in every join: it is what holds the seat.",
                )
            self._token = command.get("token")
            self.joins += 1
        return [command]

    def from_server(self, message: Frame) -> list[Frame]:
        if message["type"] == "error":
            self.last_refusal = f"{message['code']}: {message['message']}"
            if message["code"] == ErrorCode.INVALID_MESSAGE:
                self.object_to(
                    "It sent a frame that the server could not read.",
                    "Send one JSON object in each text frame, with only the command's own fields: "
                    "first the join, and then commands that each have an integer id.",
                )
        return [message]

    def object_to(self, what: str, mend: str | None = None) -> None:
        self.fault = self.fault or Fault(what, mend)
