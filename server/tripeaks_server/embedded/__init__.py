"""Redis with no set-up: find or install one, and run it on a data folder."""

from tripeaks_server.embedded.binary import find_redis
from tripeaks_server.embedded.data import default_data_dir
from tripeaks_server.embedded.errors import EmbeddedRedisError
from tripeaks_server.embedded.supervisor import EmbeddedRedis
from tripeaks_server.embedded.visits import visit

__all__ = ["EmbeddedRedis", "EmbeddedRedisError", "default_data_dir", "find_redis", "visit"]
