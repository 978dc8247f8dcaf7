"""A short text form of any move, such as "play 20". Runs are stored in it."""

from functools import lru_cache
from typing import get_args

from tripeaks_protocol.games import AnyMove

_MODELS: dict[str, type[AnyMove]] = {
    model.model_fields["kind"].default: model for model in get_args(AnyMove)
}


def write_move(move: AnyMove) -> str:
    return _spelled(*vars(move).values())


@lru_cache(maxsize=4096)
def _spelled(*values: object) -> str:
    return " ".join(map(str, values))


@lru_cache(maxsize=4096)
def read_move(text: str) -> AnyMove:
    values = text.split()
    model = _MODELS[values[0]]
    return model.model_validate(dict(zip(model.model_fields, values, strict=True)))
