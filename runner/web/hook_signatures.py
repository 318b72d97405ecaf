"""The three ways in which a webhook's sender can prove its secret."""

import base64
import contextlib
import hmac
import os
import re
from collections.abc import Mapping

TOLERANCE_SECONDS = 300
"""Limit: The timestamp of a Standard Webhooks request must be within {:time} of the daemon's clock. Otherwise the
answer is HTTP 401.
"""


def proves(secret: str, headers: Mapping[str, str], body: bytes, moment: float) -> bool:
    """Any one way is enough, since a proxy in front may use `Authorization` for itself."""
    key = os.fsencode(secret)
    return bool(key) and any(
        [_bearer(key, headers), _github(key, headers, body), _standard(key, headers, body, moment)]
    )


def _header(headers: Mapping[str, str], name: str) -> bytes:
    return headers.get(name, "").encode("latin-1").strip()


def _bearer(key: bytes, headers: Mapping[str, str]) -> bool:
    scheme, _, token = _header(headers, "authorization").partition(b" ")
    return hmac.compare_digest(token.strip(), key) and scheme.lower() == b"bearer"


def _github(key: bytes, headers: Mapping[str, str], body: bytes) -> bool:
    expected = f"sha256={hmac.digest(key, body, 'sha256').hex()}".encode()
    return hmac.compare_digest(_header(headers, "x-hub-signature-256").lower(), expected)


def _standard(key: bytes, headers: Mapping[str, str], body: bytes, moment: float) -> bool:
    name, time = _header(headers, "webhook-id"), _header(headers, "webhook-timestamp")
    if not name or not re.fullmatch(rb"[0-9]{1,12}", time) or abs(moment - int(time)) > TOLERANCE_SECONDS:
        return False
    signed = b".".join([name, time, body])
    expected = [b"v1," + base64.b64encode(hmac.digest(one, signed, "sha256")) for one in _standard_keys(key)]
    given = _header(headers, "webhook-signature").split()  # several, while a sender changes its secret
    return any(hmac.compare_digest(one, other) for one in given for other in expected)


def _standard_keys(secret: bytes) -> list[bytes]:
    """The standard's secret is base64, with or without `whsec_`. Some senders sign with any other text as it is."""
    keys = [] if secret.startswith(b"whsec_") else [secret]
    with contextlib.suppress(ValueError):
        encoded = secret.removeprefix(b"whsec_").rstrip(b"=")
        keys.append(base64.b64decode(encoded + b"=" * (-len(encoded) % 4), validate=True))
    return list(filter(None, keys))
