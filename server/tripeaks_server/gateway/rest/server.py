from tripeaks_protocol.messages import Health
from tripeaks_protocol.refusal import Refusal
from tripeaks_protocol.server import ServerInfo
from tripeaks_server.gateway.config import Config
from tripeaks_server.gateway.network import is_loopback
from tripeaks_server.gateway.requests import Call
from tripeaks_server.gateway.routing import Endpoint
from tripeaks_server.version import VERSION


async def get_health(call: Call) -> Health:
    """Answers while the process lives."""
    return Health()


async def get_readiness(call: Call) -> Health:
    """Answers 200 while Redis does and the gateway is not stopping, and 503 otherwise."""
    if call.request.state.draining.is_set():
        raise Refusal("about_to_stop")
    await call.service.check_ready()
    return Health()


async def get_server(call: Call) -> ServerInfo:
    """The server's version, and the addresses that invites should use."""
    config: Config = call.request.state.config
    is_local = is_loopback(call.request.url.hostname or "")
    network_url = config.network_url if is_local else None
    return ServerInfo(
        version=VERSION,
        public_url=config.current_public_url(),
        network_url=network_url,
        private=bool(config.access_code),
    )


ENDPOINTS = [
    Endpoint("GET", "/healthz", get_health, is_free=True, serves_outsiders=True),
    Endpoint("GET", "/readyz", get_readiness, is_free=True, serves_outsiders=True),
    Endpoint("GET", "/v1/server", get_server, is_free=True, serves_outsiders=True),
]
