"""The reference's tables of error codes and close codes."""

from collections.abc import Iterable

from tripeaks_protocol.advice import CLOSE_ADVICE, ERROR_ADVICE, Advice
from tripeaks_protocol.errors import CloseCode, ErrorCode, is_terminal
from tripeaks_server.gateway.specs.prose import prose


def error_table() -> str:
    return _table(
        _row(
            f"error-{code}",
            code.value,
            f"HTTP {code.http_status}{', <code>retry</code> is true' if code.retry else ''}",
            ERROR_ADVICE[code],
        )
        for code in ErrorCode
    )


def close_table() -> str:
    return _table(
        _row(
            f"close-{code.value}",
            f"{code.value} {code.name.lower()}",
            "don't reconnect" if is_terminal(code) else "reconnect with back-off",
            CLOSE_ADVICE[code],
        )
        for code in CloseCode
    )


def _table(rows: Iterable[str]) -> str:
    head = "".join(f'<th scope="col">{name}</th>' for name in ("Code", "Cause", "What to do"))
    return f"<table><thead><tr>{head}</tr></thead><tbody>{''.join(rows)}</tbody></table>"


def _row(anchor: str, name: str, note: str, advice: Advice) -> str:
    """The playground finds a row by its anchor, and quotes the cells that have `data-advice`."""
    return (
        f'<tr id="{anchor}">'
        f'<th scope="row"><a href="#{anchor}">{name}</a> <small>{note}</small></th>'
        f'<td data-advice="Cause:">{prose(advice.cause)}</td>'
        f'<td data-advice="What to do:">{prose(advice.remedy)}</td></tr>'
    )
