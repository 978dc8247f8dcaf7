"""Runs one reader under atheris, which steers by coverage. A find is saved as `crash-…`."""

import sys
import tempfile
from pathlib import Path

import atheris  # type: ignore[import-not-found, import-untyped, unused-ignore]
import click

with atheris.instrument_imports(include=["tripeaks_protocol", "tripeaks_server"]):
    from loadtest.fuzz.readers import READERS
    from tripeaks_server.gateway.config import MAX_MESSAGE_BYTES

# The fuzzer's dictionary. Coverage can't see into pydantic's core, so it would find these slowly.
_WORDS = [
    *(b"null", b"true", b"NaN", b"-1", b"1e999", b"1.0", b"9" * 30, b"[]", b"{}", b'"type":'),
    *(rb"\ud800", rb"\u0000", rb"\u202e", rb"\u2028", rb"\n", rb"\t", b'"kind":', b'"a":1,'),
    *(char.encode() for char in "\u2028\x85\ufdfa\u0301♠ß＃"),
]


@click.command()
@click.argument("reader", type=click.Choice(list(READERS)))
@click.option("--seconds", default=60, type=click.IntRange(1, 3600), show_default=True)
@click.option("--seed", default=1, type=click.IntRange(min=1), show_default=True)
def main(reader: str, seconds: int, seed: int) -> None:
    """Fuzz a reader."""
    # libFuzzer ends the process itself, so this folder is left for the system to clear.
    corpus = Path(tempfile.mkdtemp(prefix="tripeaks-fuzz-"))
    for number, data in enumerate(READERS[reader].seeds):
        (corpus / str(number)).write_bytes(data)
    words = ("".join(f"\\x{byte:02x}" for byte in word) for word in _WORDS)
    (corpus / "words").write_text("".join(f'"{word}"\n' for word in words))
    flags = [f"-max_total_time={seconds}", f"-seed={seed}", f"-max_len={MAX_MESSAGE_BYTES}"]
    atheris.Setup(
        [sys.argv[0], str(corpus), f"-dict={corpus}/words", *flags], READERS[reader].check
    )
    atheris.Fuzz()


main()
