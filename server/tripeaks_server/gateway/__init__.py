"""HTTP and WebSocket: read a request, call the service, write the answer."""
