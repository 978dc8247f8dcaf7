"""The `schemathesis` command, as a client that gives each request a key of its own."""

import gc
import secrets

import schemathesis.cli

from tripeaks_protocol.commands import MAX_KEY_LENGTH


def _renew_key(fields, name):
    key = fields.get(name)
    if isinstance(key, str) and 0 < len(key) <= MAX_KEY_LENGTH:
        return {**fields, name: secrets.token_hex(16)}
    return fields


@schemathesis.hook
def before_call(context, case, kwargs):
    """A request with a repeated key is not carried out: it just gets the first one's outcome."""
    if case.headers:
        case.headers = _renew_key(case.headers, "Idempotency-Key")
    if isinstance(case.body, dict):
        case.body = _renew_key(case.body, "key")


if __name__ == "__main__":
    # It keeps most of what it makes, so frequent collections would only take time.
    gc.set_threshold(200_000)
    schemathesis.cli.schemathesis()
