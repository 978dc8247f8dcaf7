"""All of a Redis as JSON, and back."""

import re
from datetime import UTC, datetime, timedelta

DAY_MS = 86_400_000


def dump_of(client):
    readers = {
        "string": client.get,
        "hash": client.hgetall,
        "list": lambda key: client.lrange(key, 0, -1),
        "set": lambda key: sorted(client.smembers(key)),
        "zset": lambda key: dict(client.zrange(key, 0, -1, withscores=True, score_cast_func=int)),
    }
    dump = {}
    for key in sorted(client.keys("*")):
        kind, ttl_ms = client.type(key), client.pttl(key)
        if kind != "none":
            dump[key] = {kind: readers[kind](key)} | ({"ttl_ms": ttl_ms} if ttl_ms > 0 else {})
    return dump


def load(client, keys):
    for key, stored in keys.items():
        match stored:
            case {"string": text}:
                client.set(key, text)
            case {"hash": fields}:
                client.hset(key, mapping=fields)
            case {"list": items}:
                client.rpush(key, *items)
            case {"set": members}:
                client.sadd(key, *members)
            case {"zset": scores}:
                client.zadd(key, scores)
        if "ttl_ms" in stored:
            client.pexpire(key, stored["ttl_ms"])


def as_if_made_at(now, made_at, text):
    """Moves every instant and day on, so that no race has timed out and no challenge has closed."""
    days = now // DAY_MS - made_at // DAY_MS
    made_on = datetime.fromtimestamp(made_at / 1000, UTC).date()
    text = re.sub(r"(?<![\w-])\d{13}\b", lambda instant: str(int(instant[0]) + now - made_at), text)
    text = re.sub(r'(day\\":)(\d+)', lambda day: f"{day[1]}{int(day[2]) + days}", text)
    return text.replace(str(made_on), str(made_on + timedelta(days)))


def cut_down(found, known):
    """`found` without the fields that `known` lacks, since a later release may add some."""
    if isinstance(found, dict) and isinstance(known, dict):
        return {name: cut_down(found[name], known[name]) for name in known if name in found}
    if isinstance(found, list) and isinstance(known, list) and len(found) == len(known):
        return list(map(cut_down, found, known))
    return found
