"""The conformance kit: a client is run against a real server, through a proxy that meddles."""
