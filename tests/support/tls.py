"""A certificate for a server on loopback."""

import ssl
import subprocess

_MAKE = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=test"


def certified(folder, name):
    """A server's context for a name such as `DNS:news.test`. To trust it, set SSL_CERT_FILE to `cert` in the folder."""
    subprocess.run([*_MAKE.split(), "-addext", f"subjectAltName={name}"], cwd=folder, check=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "cert", folder / "key")
    return context
