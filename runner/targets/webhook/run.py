"""The `webhook` target, signed as https://www.standardwebhooks.com describes."""

import base64
import hmac
import json
import os
import re
import time
from contextlib import suppress
from urllib.parse import urlsplit

from runner.core.deadline import Deadline
from runner.core.errors import RunError
from runner.kinds.target import SEND_SECONDS, Message, Undelivered
from runner.net import http
from runner.security.secrets import expand
from runner.targets.webhook.spec import Webhook

_ENCODED = "whsec_"
_HEADER = re.compile(r"[\w!#$%&'*+.^`|~-]+:[^\0\r\n]*", re.ASCII)


def check(target: Webhook) -> None:
    _url(target), _headers(target), _signing_key(target)


def send(target: Webhook, message: Message) -> str:
    url, signing_key = _url(target), _signing_key(target)
    body = json.dumps(message.payload, separators=(",", ":")).encode()
    headers = {"content-type": "application/json", **_headers(target), "idempotency-key": message.key}
    if signing_key:
        headers |= _signature(signing_key, message.key, body)
    deadline = Deadline().within(SEND_SECONDS, "The webhook")
    try:
        reply = http.request("POST", url, deadline=deadline, allowed_hosts=None, headers=headers, body=body)
    except http.HttpError as error:
        reason = f"The webhook failed: {error.message}."
        raise Undelivered(reason, permanent=not error.transient, retry_after=error.retry_after) from None
    except RunError as error:
        raise Undelivered(error.message) from None
    if reply.status == 304:  # the client takes it for a success, which it is only for a GET
        raise Undelivered("The webhook failed: HTTP 304.", permanent=True)
    return ""


def _url(target: Webhook) -> str:
    url = expand(target.webhook).strip()
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return url
    raise Undelivered("The webhook's URL is not valid.", "Write it as https://HOST/PATH.", permanent=True)


def _headers(target: Webhook) -> dict[str, str]:
    headers = {name.lower(): expand(value).strip() for name, value in target.headers.items()}
    for name, value in headers.items():
        if ":" in name or not _HEADER.fullmatch(f"{name}:{value}"):
            raise Undelivered(f"The header {name!r} holds a character that HTTP does not allow.", permanent=True)
    return headers


def _signing_key(target: Webhook) -> bytes | None:
    if target.secret is None:
        return None
    secret = expand(target.secret)
    if not secret.startswith(_ENCODED):
        return os.fsencode(secret)
    encoded = secret.removeprefix(_ENCODED).rstrip("=")
    with suppress(ValueError):
        if key := base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True):
            return key
    raise Undelivered(f"The webhook's secret starts with {_ENCODED}, but what follows is not Base64.", permanent=True)


def _signature(key: bytes, message_id: str, body: bytes) -> dict[str, str]:
    message_id = message_id.replace(".", "_")  # dots separate the signed parts
    timestamp = str(int(time.time()))
    digest = hmac.digest(key, f"{message_id}.{timestamp}.".encode() + body, "sha256")
    return {
        "webhook-id": message_id,
        "webhook-timestamp": timestamp,
        "webhook-signature": f"v1,{base64.b64encode(digest).decode()}",
    }
