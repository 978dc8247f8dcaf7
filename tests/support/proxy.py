"""A TCP proxy on loopback that fails on demand, for HTTP and WebSockets alike."""

import contextlib
import queue
import socket
import socketserver
import threading
import time
from urllib.parse import urlsplit

LOOPBACK = "127.0.0.1"


class _Link(socketserver.BaseRequestHandler):
    """One client's connection, and the proxy's own to the server."""

    muted = False
    opening = b""
    """The latest bytes that began an HTTP request."""

    def handle(self):
        proxy = self.server
        with (
            contextlib.suppress(ConnectionError),
            socket.create_connection((LOOPBACK, urlsplit(proxy.target).port)) as self.upstream,
        ):
            proxy.links.add(self)
            answers = threading.Thread(target=self._pipe, args=(self.upstream, self.request))
            answers.start()
            self._pipe(self.request, self.upstream)
            answers.join()
            proxy.links.discard(self)

    def cut(self):
        for end in (self.request, self.upstream):
            with contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def _pipe(self, source, sink):
        under_way = queue.SimpleQueue()
        delivery = threading.Thread(target=self._deliver, args=(under_way, sink))
        delivery.start()
        with contextlib.suppress(OSError):
            while data := source.recv(65536):
                if source is self.upstream and self.server.is_to_be_lost(data):
                    break
                if source is self.request and data.startswith(b"GET "):
                    self.opening = data
                    if self.server.refused and self.server.refused in data:
                        break
                data = self.server.let_through(data)
                if not self.muted:
                    is_spared = self.server.spared and self.server.spared in self.opening
                    delay_s = 0 if is_spared else self.server.delay_of(data)
                    under_way.put((time.monotonic() + delay_s, data))
        under_way.put(None)
        delivery.join()
        self.cut()

    def _deliver(self, under_way, sink):
        with contextlib.suppress(OSError):
            for due, data in iter(under_way.get, None):
                time.sleep(max(0, due - time.monotonic()))
                sink.sendall(data)


class Proxy(socketserver.ThreadingTCPServer):
    """Point a client at `url`, in a `with` block. `target` may be changed at any time."""

    def __init__(self, target):
        super().__init__((LOOPBACK, 0), _Link)
        self.target = target
        self.url = f"http://{LOOPBACK}:{self.server_address[1]}"
        self.links = set()
        self.lost = []
        """What `lose` has kept from clients."""
        self.refused = None
        """A GET that holds these bytes has its connection cut."""
        self.spared = None
        """A connection whose latest GET holds these bytes is not delayed."""
        self._marker = None
        self._delay = (0, b"")
        self.rewrites = {}
        """Bytes to swap for others, in either direction."""
        self.is_holding, self._released = threading.Event(), threading.Event()
        self._to_hold = None

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,)).start()
        return self

    def __exit__(self, *exception):
        self.release()
        self.shutdown()
        self.drop()
        self.server_close()

    def drop(self):
        """Cut every open connection, with no goodbye."""
        for link in list(self.links):
            link.cut()

    def mute(self, only=b""):
        """Let open connections look alive and carry nothing: those whose GET held `only`."""
        for link in list(self.links):
            link.muted |= only in link.opening

    def delay(self, seconds, only=b""):
        """Hold bytes this long in each direction: all of them, or those that hold `only`."""
        self._delay = (seconds, only)

    def delay_of(self, data):
        seconds, only = self._delay
        return seconds if only in data else 0

    def hold(self, marker):
        """Stop the next bytes that hold `marker`, and all behind them, until `release`."""
        self._to_hold = marker

    def release(self):
        self._released.set()

    def let_through(self, data):
        if self._to_hold and self._to_hold in data:
            self._to_hold = None
            self.is_holding.set()
            self._released.wait()
        for old, new in self.rewrites.items():
            data = data.replace(old, new)
        return data

    def lose(self, marker):
        """Cut a connection instead of delivering the server's next bytes that hold `marker`."""
        self._marker = marker

    def is_to_be_lost(self, data):
        if self._marker is None or self._marker not in data:
            return False
        self._marker = None
        self.lost.append(data)
        return True
