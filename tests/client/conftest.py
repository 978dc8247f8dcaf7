"""Runs each test that asks for `new_client` once with each wrapper."""

from contextlib import ExitStack
from functools import partial
from inspect import isasyncgenfunction, ismethod

import pytest
from anyio.from_thread import start_blocking_portal

from tests.support.proxy import Proxy
from tripeaks_client import AsyncClient, AsyncConnection, Client, Timing

QUICK = Timing(first_pause_s=0.02, longest_pause_s=0.2)


class Awaited:
    """An asyncio client or connection whose methods are awaited on a loop in another thread."""

    def __init__(self, portal, wrapped):
        self._portal = portal
        self._wrapped = wrapped

    def __getattr__(self, name):
        value = getattr(self._wrapped, name)
        if isasyncgenfunction(value):
            return partial(self._loop_over, value)
        return partial(self._call, value) if ismethod(value) else value

    def _loop_over(self, method, *args):
        items = method(*args)
        while item := self._portal.call(anext, items, None):
            yield self._wrap(item)

    def _call(self, method, *args, **kwargs):
        return self._wrap(self._portal.call(partial(method, *args, **kwargs)))

    def _wrap(self, result):
        return Awaited(self._portal, result) if isinstance(result, AsyncConnection) else result


@pytest.fixture(params=["blocking", "asyncio"])
def new_client(request):
    with ExitStack() as stack:
        portal = stack.enter_context(start_blocking_portal())

        def new_client(url, name=None, timing=QUICK, **options):
            if request.param == "blocking":
                client = Client(url, timing=timing, **options)
            else:
                client = Awaited(portal, AsyncClient(url, timing=timing, **options))
            stack.callback(client.close)
            if name:
                client.sign_up(name)
            return client

        yield new_client


@pytest.fixture
def race_alone(new_client):
    """Starts a race of one at a URL, and gives the connection and the list of its events."""

    def race_alone(url, **options):
        events = []
        client = new_client(url, "Ann", on_event=events.append, **options)
        seat = client.join(client.create_room(countdown_s=0).code)
        seat.start()
        seat.wait_for_board()
        return seat, events

    return race_alone


@pytest.fixture
def proxy(server):
    with Proxy(server.url) as proxy:
        yield proxy
