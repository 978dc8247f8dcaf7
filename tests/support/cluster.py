"""A real Redis Cluster on loopback, whose slots can be moved and whose masters replaced."""

import contextlib
import itertools
import socket

import redis
from redis.crc import REDIS_CLUSTER_HASH_SLOTS, key_slot

from tests.support.servers import Redis, wait_for

LOOPBACK = "127.0.0.1"
# So long that no node is ever taken for dead on a starved machine.
PATIENT_MS = 60_000
HASTY_MS = 500


def free_ports(count):
    with contextlib.ExitStack() as stack:
        held = [stack.enter_context(socket.create_server((LOOPBACK, 0))) for _ in range(count)]
        return [listener.getsockname()[1] for listener in held]


class Node(Redis):
    """With `tls`, it has that on `tls_port`, and still a plain port for the test's own use."""

    def __init__(self, folder, tls=None):
        super().__init__(folder)
        others = [port for port in free_ports(3) if port != self.port]
        self.bus_port, self.tls_port = others[:2]
        self._command += ["--cluster-enabled", "yes", "--cluster-port", str(self.bus_port)]
        self._command += ["--cluster-node-timeout", str(PATIENT_MS)]
        self._command += ["--repl-diskless-sync-delay", "0"]
        if tls:
            self._command += [*tls.redis_flags(self.tls_port), "--tls-cluster", "yes"]
        self._announced_port = self.tls_port if tls else self.port

    def start(self):
        super().start()
        self.id = self.cluster("MYID")

    def cluster(self, *words):
        return self.client.execute_command("CLUSTER", *words)

    def meet(self, other):
        self.cluster("MEET", LOOPBACK, other._announced_port, other.bus_port)

    def role_of(self, other):
        """As this node sees it: "master", "slave", or None if the two have not met."""
        lines = (line.split() for line in self.cluster("NODES").splitlines())
        flags = next((words[2].split(",") for words in lines if words[0] == other.id), [])
        return next((flag for flag in flags if flag in ("master", "slave")), None)

    def stop_replicating(self):
        """Whatever its master is told from now on, this replica never hears."""
        self.client.config_set("masterauth", "wrong")
        self.client.client_kill_filter(_type="master")


class Cluster:
    """Three masters, with no replicas until a test adds them."""

    def __init__(self, folder, tls=None):
        self._folders = (folder / f"node{number}" for number in itertools.count())
        self._tls = tls

    def __enter__(self):
        with contextlib.ExitStack() as self._stack:
            self.masters = [self._new_node() for _ in range(3)]
            bounds = [REDIS_CLUSTER_HASH_SLOTS * third // 3 for third in range(4)]
            for number, node in enumerate(self.masters):
                node.cluster("ADDSLOTSRANGE", bounds[number], bounds[number + 1] - 1)
                node.cluster("SET-CONFIG-EPOCH", number + 1)
            for node, other in itertools.combinations(self.masters, 2):
                node.meet(other)
            self._wait_until_whole()
            self._stack = self._stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    @property
    def url(self):
        return self.masters[0].url

    def new_client(self):
        """One whose KEYS and CLIENT PAUSE reach every master, as they would a single Redis."""
        client = redis.RedisCluster.from_url(self.url, decode_responses=True, protocol=2)
        client.command_flags |= dict.fromkeys(["KEYS", "CLIENT PAUSE"], client.PRIMARIES)
        client.result_callbacks["KEYS"] = lambda _, found, **__: [*itertools.chain(*found.values())]
        return self._stack.enter_context(client)

    def master_of(self, key):
        return self._holder(self.masters[0], key_slot(key.encode()))

    def begin_migration(self, key):
        source = self.master_of(key)
        target = next(node for node in self.masters if node is not source)
        return Migration(self, key_slot(key.encode()), source, target)

    def add_replica(self, master):
        """Returns once it has its master's data, and every master knows what it is."""
        replica = self._new_node()
        replica.meet(master)
        wait_for(lambda: replica.role_of(master), "the replica to meet its master")
        replica.cluster("REPLICATE", master.id)
        for other in self.masters:
            replica.meet(other)

        def is_ready():
            is_known = all(node.role_of(replica) == "slave" for node in self.masters)
            knows = all(replica.role_of(node) for node in self.masters)
            link = replica.client.info("replication")["master_link_status"]
            return is_known and knows and link == "up"

        wait_for(is_ready, "the replica to join", PATIENT_MS / 1000)
        return replica

    def replicate_all(self, master, replica):
        written = master.client.info("replication")["master_repl_offset"]
        wait_for(
            lambda: replica.client.info("replication")["slave_repl_offset"] >= written,
            "the replica to catch up",
        )

    def overhear(self, node, channel):
        listener = node.client.pubsub()
        listener.ssubscribe(channel)
        assert listener.get_message(timeout=PATIENT_MS / 1000)["type"] == "ssubscribe"
        return listener

    def pass_on_events(self, master, replica, channel):
        """Waits for what a master has published to cross the cluster's bus, which takes a while."""
        with self.overhear(replica, f"{channel}:probe") as listener:

            def probe_arrives():
                # A master passes nothing to a new replica until gossip has linked the two.
                master.client.spublish(f"{channel}:probe", "last")
                return listener.get_message(timeout=0.1)

            wait_for(probe_arrives, "the cluster's bus", PATIENT_MS / 1000)

    def elect(self, replica, instead_of):
        """Has the cluster notice by itself that a master is gone, and vote."""
        self.masters[self.masters.index(instead_of)] = replica
        self._set_node_timeout(HASTY_MS)
        wait_for(lambda: replica.client.info("replication")["role"] == "master", "an election")
        self._set_node_timeout(PATIENT_MS)
        self._wait_until_whole()

    def promote(self, replica, instead_of):
        """The same outcome as an election, at once."""
        self.masters[self.masters.index(instead_of)] = replica
        replica.cluster("FAILOVER", "TAKEOVER")
        self._wait_until_whole()

    def discard(self, node):
        node.kill()
        for master in self.masters:
            master.cluster("FORGET", node.id)

    def _new_node(self):
        return self._stack.enter_context(Node(next(self._folders), self._tls))

    def _holder(self, witness, slot):
        spans = witness.cluster("SLOTS")
        holder = next(master[2] for first, last, master, *_ in spans if first <= slot <= last)
        return next(node for node in self.masters if node.id == holder)

    def _set_node_timeout(self, ms):
        for node in self.masters:
            node.client.config_set("cluster-node-timeout", ms)

    def _wait_until_whole(self):
        ids = {node.id for node in self.masters}

        def is_whole(node):
            holders = {master[2] for _, _, master, *_ in node.cluster("SLOTS")}
            return holders == ids and "cluster_state:ok" in node.cluster("INFO")

        wait_for(lambda: all(map(is_whole, self.masters)), "the cluster to be whole", 60)


class Migration:
    """The steps of `redis-cli --cluster reshard` for one slot, taken one at a time."""

    def __init__(self, cluster, slot, source, target):
        self._cluster, self._slot = cluster, slot
        self.source, self.target = source, target
        target.cluster("SETSLOT", slot, "IMPORTING", source.id)
        source.cluster("SETSLOT", slot, "MIGRATING", target.id)

    def move(self, *keys):
        self.source.client.migrate(LOOPBACK, self.target.port, keys, 0, PATIENT_MS)

    def finish(self):
        while keys := self.source.cluster("GETKEYSINSLOT", self._slot, 100):
            self.move(*keys)
        for node in dict.fromkeys([self.target, self.source, *self._cluster.masters]):
            node.cluster("SETSLOT", self._slot, "NODE", self.target.id)
