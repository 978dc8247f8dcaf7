"""Where this server can be reached."""

import contextlib
import ipaddress
import socket

import psutil

# Containers, virtual machines and tunnels: a friend's phone is on none of these.
_VIRTUAL = ("br-", "bridge", "docker", "tailscale", "tap", "tun", "utun", "veth", "virbr", "vmnet")


def url_of(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def is_loopback(host: str) -> bool:
    """Whether a host name in a URL means "this device"."""
    with contextlib.suppress(ValueError):
        address = ipaddress.ip_address(host)
        return address.is_loopback or address.is_unspecified
    return host == "localhost" or host.endswith(".localhost")


def network_url(bound_host: str, port: int) -> str | None:
    """The address for other devices, or None if they can't reach the server."""
    address = ipaddress.ip_address(bound_host)
    if address.is_loopback:
        return None
    host = _own_address() if address.is_unspecified else bound_host
    return url_of(host, port) if host else None


def _own_address() -> str | None:
    states = psutil.net_if_stats()
    candidates = [
        (name.startswith(_VIRTUAL), not address.is_private, str(address))
        for name, entries in psutil.net_if_addrs().items()
        if name in states and states[name].isup
        for address in (
            ipaddress.ip_address(entry.address)
            for entry in entries
            if entry.family == socket.AF_INET
        )
        if not (address.is_loopback or address.is_link_local)
    ]
    return min(candidates)[-1] if candidates else None
