"""Why a service did not take a message, in words that hold nothing of its URL."""

import re
import smtplib
import ssl
from http.client import responses
from typing import Any

import requests

from runner.kinds.target import Undelivered
from runner.net.http import is_transient, seconds_to_wait
from runner.targets.notify.watch import Watch

_PLAIN_WORDS = re.compile(r"[A-Za-z_ :',.-]{3,100}")
_LASTING = re.compile(r"not_found|not_in_channel|invalid_|not_authed|is_archived|token_revoked|missing_scope")
_SMTP_REFUSED: dict[type, str] = {
    smtplib.SMTPAuthenticationError: "the user name or password",
    smtplib.SMTPSenderRefused: "the sender",
    smtplib.SMTPDataError: "the message",
}


def explain(watch: Watch, service: str, url: str) -> Undelivered:
    reply, wait = watch.reply, 0.0
    if reply is not None and reply.status_code >= 300:
        status, wait = reply.status_code, _wait(reply)
        reason = f"HTTP {status} ({_own_words(reply, url) or responses.get(status, 'unknown')})"
        permanent = not is_transient(status)
    elif isinstance(watch.error, OSError):  # as those of requests, smtplib and ssl all are
        reason, permanent = _connection(watch.error)
    elif reply is not None:
        said = _own_words(reply, url)
        reason, permanent = f"it answered {said or 'with an error'}", bool(_LASTING.search(said))
    else:
        reason, permanent = "Apprise could not send it, so check the URL's recipients and options", False
    return Undelivered(f"Sending to {service} failed: {reason}.", permanent=permanent, retry_after=wait)


def _connection(error: OSError) -> tuple[str, bool]:
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        code = min(code for code, _ in error.recipients.values())
        return f"the server refused a recipient (SMTP {code})", code >= 500
    if isinstance(error, smtplib.SMTPResponseException):
        what = _SMTP_REFUSED.get(type(error), "the connection")
        return f"the server refused {what} (SMTP {error.smtp_code})", error.smtp_code >= 500
    if isinstance(error, smtplib.SMTPNotSupportedError):
        return "the server does not offer the encryption or the sign-in that the URL asks for", True
    if "CERTIFICATE_VERIFY_FAILED" in str(error):
        return "the host's certificate is not trusted", True
    if isinstance(error, ssl.SSLError | requests.exceptions.SSLError):
        return "no secure connection could be made", False
    if "timed out" in str(error):
        return "the host did not answer in time", False
    if isinstance(error, smtplib.SMTPServerDisconnected) or "Connection aborted" in str(error):
        return "the connection broke", False
    return "the host could not be reached", False


def _json(reply: requests.Response) -> dict[str, Any]:
    try:
        body = reply.json()
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}


def _own_words(reply: requests.Response, url: str) -> str:
    """Such as `channel_not_found`. A service may quote the request, so only a few plain words are passed on."""
    body = _json(reply)
    said = str(body.get("description") or body.get("error") or body.get("message") or reply.text).strip(" .\r\n")
    private = re.findall(r"[^\W_]{4,}", url.partition("://")[2].lower())
    return said if _PLAIN_WORDS.fullmatch(said) and not any(word in said.lower() for word in private) else ""


def _wait(reply: requests.Response) -> float:
    """Discord and Telegram also say it in the body."""
    body = _json(reply)
    parameters = body.get("parameters")
    said = (parameters if isinstance(parameters, dict) else body).get("retry_after")
    in_body = said if isinstance(said, int | float) and 0 < said < 1e9 else 0
    return max(seconds_to_wait(reply.headers.get("retry-after", "")), in_body)
