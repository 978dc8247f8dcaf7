"""All of a Redis as JSON, and back."""

import json
import re

from tripeaks_server.store import keys
from tripeaks_server.store.packing import unpack

PACKED = re.compile(r"[\w+/]{8,}=*")
"""What may be a packed value."""


def dump_of(client):
    readers = {
        "string": client.get,
        "hash": client.hgetall,
        "list": lambda key: client.lrange(key, 0, -1),
        "set": lambda key: sorted(client.smembers(key)),
        "zset": lambda key: dict(client.zrange(key, 0, -1, withscores=True, score_cast_func=float)),
    }
    dump = {}
    for key in sorted(client.keys("*")):
        kind, ttl_ms = client.type(key), client.pttl(key)
        if kind != "none":
            dump[key] = {kind: readers[kind](key)} | ({"ttl_ms": ttl_ms} if ttl_ms > 0 else {})
    return dump


def load(client, dump):
    for key, stored in dump.items():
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


def cut_down(found, known):
    """`found` without the fields that `known` lacks, since a later release may add some."""
    if isinstance(found, dict) and isinstance(known, dict):
        return {name: cut_down(found[name], known[name]) for name in known if name in found}
    if isinstance(found, list) and isinstance(known, list) and len(found) == len(known):
        return list(map(cut_down, found, known))
    return found


def unpacked(text):
    """A stored value as plain text, whether or not it is packed."""
    try:
        return unpack(text)
    except ValueError:
        return text


def all_text(client):
    """Every key and value, to be searched. What is packed is there unpacked too."""
    text = json.dumps(dump_of(client), ensure_ascii=False)
    return text + "".join(map(unpacked, PACKED.findall(text)))


def stored_race_doc(client, race):
    return json.loads(unpacked(client.hget(keys.by_id("race", race), "doc")))
