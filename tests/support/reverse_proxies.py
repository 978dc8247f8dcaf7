"""The real Caddy and nginx, on loopback."""

import contextlib
import json
import socket
import subprocess

from tests.operations.programs import program
from tests.support.servers import wait_for

OFFLINE = """{
    admin off
    auto_https off
    skip_install_trust
    ocsp_stapling off
    default_bind 127.0.0.1
}
"""


def running_caddy(site, port, folder):
    binary = program("caddy")
    (folder / "Caddyfile").write_text(OFFLINE + site)
    file = "--config", "Caddyfile", "--adapter", "caddyfile"
    options = {"cwd": folder, "env": {"HOME": str(folder)}}

    # Before it runs, see that it will listen on loopback alone, and ask nobody for a certificate.
    config = json.loads(subprocess.check_output([binary, "adapt", *file], **options))
    [server] = config["apps"]["http"]["servers"].values()
    assert config["admin"] == {"disabled": True}
    assert server["listen"] == [f"127.0.0.1:{port}"]
    assert server["automatic_https"]["disable"]
    assert config["apps"]["pki"]["certificate_authorities"]["local"]["install_trust"] is False

    return _running([binary, "run", *file], port, **options)


def running_nginx(locations, port, folder):
    kinds = "client_body", "proxy", "fastcgi", "scgi", "uwsgi"
    temporary = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {}"
        f"http {{ access_log off; {temporary} server {{ listen 127.0.0.1:{port}; {locations} }} }}"
    )
    return _running([program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"], port)


@contextlib.contextmanager
def _running(command, port, **options):
    def listens():
        assert process.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen(command, **options) as process:
        try:
            wait_for(listens, "the proxy to start")
            yield
        finally:
            process.kill()
