"""HTTP connections, with the limits that uvicorn lacks: it takes any length at any pace.

`connection` owns the socket, and `reader` cuts its bytes into requests. An ordinary request becomes
an `exchange` with one of uvicorn's protocols, and a handshake takes the socket away for good.
"""
