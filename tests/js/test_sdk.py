"""Runs the clients' node:test files, each against a gateway and a proxy that it may break."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.support.decks import LADDER
from tests.support.node import ROOT, node, output_of
from tests.support.proxy import LOOPBACK, Proxy

FILES = sorted(ROOT.glob("clients/*/test/*.test.js"))


class FaultRequest(BaseHTTPRequestHandler):
    """`POST /name` causes that fault, with the body's JSON array of strings as its arguments."""

    def do_POST(self):
        arguments = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.faults[self.path[1:]](*arguments)
        self.send_response(204)
        self.end_headers()


@pytest.fixture
def environment(launch, redis):
    node()
    gateway = launch("--redis-url", redis.url)
    with Proxy(gateway.url) as proxy, HTTPServer((LOOPBACK, 0), FaultRequest) as control:
        control.faults = {
            "drop": proxy.drop,
            "mute": proxy.mute,
            "lose": lambda marker: proxy.lose(marker.encode()),
            "restart": gateway.restart,
            "kill": gateway.kill,
            "start": gateway.start,
        }
        threading.Thread(target=control.serve_forever, args=(0.01,)).start()
        stage = {
            "server": gateway.url,
            "proxy": proxy.url,
            "faults": f"http://{LOOPBACK}:{control.server_port}",
            "ladder": LADDER,
        }
        yield os.environ | {"SDK_TEST_STAGE": json.dumps(stage)}
        control.shutdown()


@pytest.mark.parametrize("file", FILES, ids=lambda file: f"{file.parents[1].name}/{file.name}")
def test_a_file_of_node_tests_passes(file, environment):
    output_of(*node(), "--test-reporter=spec", file, env=environment)
