"""A room's WebSocket, from its bytes (`wire`) to its commands (`conversation`)."""
