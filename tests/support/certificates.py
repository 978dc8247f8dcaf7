"""A private certificate authority, and a certificate from it for loopback."""

import subprocess

_NEW_CERTIFICATE = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"


class Certificates:
    def __init__(self, folder, *, plain=False):
        """A `plain` authority is as `openssl req -x509` makes it, with no key usage."""
        self.authority = folder / "authority.pem"
        self.certificate, self.key = folder / "redis.pem", folder / "redis.key"
        authority_key = folder / "authority.key"
        _make(
            self.authority,
            authority_key,
            *("-subj", "/CN=Test authority"),
            *(() if plain else ("-addext", "keyUsage=critical,keyCertSign")),
        )
        _make(
            self.certificate,
            self.key,
            *("-subj", "/CN=Test Redis", "-CA", self.authority, "-CAkey", authority_key),
            *("-addext", "subjectAltName=IP:127.0.0.1", "-addext", "basicConstraints=CA:FALSE"),
        )

    def redis_flags(self, port):
        return [
            *("--tls-port", str(port), "--tls-ca-cert-file", self.authority),
            *("--tls-cert-file", self.certificate, "--tls-key-file", self.key),
            *("--tls-auth-clients", "no"),
        ]


def _make(certificate, key, *details):
    command = [*_NEW_CERTIFICATE.split(), "-out", certificate, "-keyout", key, *details]
    subprocess.run(command, check=True, capture_output=True)
