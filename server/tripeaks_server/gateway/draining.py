"""Stopping so that no client loses anything."""

import logging
import socket

import uvicorn

logger = logging.getLogger("tripeaks")

DRAIN_TIMEOUT_S = 5


class DrainingServer(uvicorn.Server):
    """uvicorn closes the port and lets requests finish; each WebSocket closes itself."""

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        logger.info("draining", extra={"connections": len(self.server_state.connections)})
        self.lifespan.state["draining"].set()
        await super().shutdown(sockets)
        logger.info("stopped")
