"""The one way in which the server says no."""

from http import HTTPStatus

from tripeaks_protocol.errors import ErrorCode
from tripeaks_protocol.games import AnyBoard
from tripeaks_protocol.messages import Error, Problem


class Refusal(Exception):
    """A request that changed nothing, with a stable code and a message that names the cause."""

    def __init__(
        self,
        code: ErrorCode,
        message: str,
        board: AnyBoard | None = None,
        retry_after_s: int = 1,
        *,
        opens_at: int | None = None,
    ) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.board = board
        self.retry_after_s = retry_after_s
        self.opens_at = opens_at

    def as_error(self, command_id: int | None) -> Error:
        return Error(
            id=command_id,
            code=self.code,
            message=self.message,
            retry=self.code.retry,
            board=self.board,
        )

    def as_problem(self) -> Problem:
        return Problem(
            title=HTTPStatus(self.code.http_status).phrase,
            status=self.code.http_status,
            detail=self.message,
            code=self.code,
            retry=self.code.retry,
            board=self.board,
            opens_at=self.opens_at,
        )


def invalid(message: str) -> Refusal:
    return Refusal(ErrorCode.INVALID_MESSAGE, message)


def quoted(text: str, limit: int = 40) -> str:
    """Somebody's text, made short and printable enough to go in a message."""
    return repr(text if len(text) <= limit else text[:limit] + "…")
