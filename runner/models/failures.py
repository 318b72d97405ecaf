"""Turns whatever a provider's client raises into an error that says what to do."""

import re
from collections.abc import Iterator
from typing import Any

from runner.content.values import shorten
from runner.core.errors import RunError
from runner.language.prices import Model
from runner.net.http import is_transient, seconds_to_wait
from runner.security.secrets import redact_error

_NO_CREDIT = "Add credit to the provider's account, or raise its spending limit."
_TOO_LARGE = "Lower `max_input_tokens` or `max_tokens`."
_AWS_KEYS = "Set AWS_BEARER_TOKEN_BEDROCK, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
_HINTS = {
    401: "Check the API key.",
    402: _NO_CREDIT,
    403: "Check that the key may use this model, from this machine's address and country.",
    404: "Check the model's name and the base URL.",
    413: _TOO_LARGE,
}
# What waiting cannot mend, although it may come as a 429. Google says "exceeded your current quota" of a rate limit.
_LASTING = {
    "insufficient_quota|credit.balance|(spend|usage)_limit_(exceeded|reached)|specified.{1,15}usage limits": _NO_CREDIT,
    "context.(length|window|size)|(prompt|input) is too long|request.too.large|input token count": _TOO_LARGE,
    "api.key.(not valid|invalid|expired)": _HINTS[401],
    "unsupported.*temperature|temperature.*(not supported|deprecated)": "Take `temperature` out of the node.",
    "(unsupported|unrecognized|unknown|not support).{0,40}(reasoning|thinking)|(reasoning|thinking).{0,40}not support"
    "|can handle the requested parameters": "Take `reasoning` out of the node or its alias, or choose another level.",
}
_NO_CAPACITY = 498  # Groq's own status
_GAVE_UP_WAITING = (504, 524)  # a proxy's, while the model behind it may go on and bill
_LOST = ("Connection", "NetworkError", "RemoteProtocolError")
_NO_SUCH_MODEL = (
    r"model.not.found|(invalid|unknown|unsupported).model|not a valid model|model.identifier.is.invalid"
    r"|model.{0,100}(does not exist|not found|decommissioned)"
)
_FILTERED = "moderation|flagged|content.(filter|policy|management)"


class Unavailable(RunError):
    """The model cannot be called at all, as when it has no key."""


class CallFailed(RunError):
    status: int | None = None
    details = ""
    """All that the provider said, in lower case. Only for matching, since it is not redacted."""
    maybe_billed = False

    @property
    def unavailable(self) -> bool:
        """Whether the key, the quota, the name or the server is at fault, and not what was asked."""
        if self.status is None or self.status >= 500:
            return True
        if re.search(_FILTERED, self.details):
            return False
        refused = self.status in (401, 402, 403, 404, 410, 429) or self.hint in (_NO_CREDIT, _HINTS[401])
        return refused or bool(re.search(_NO_SUCH_MODEL, self.details))


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    """Up to an error that had already been handled when the request was made."""
    in_transport = False
    while error and not (in_transport and _status(error)):
        yield error
        in_transport = in_transport or any(word in _names(error) for word in ("Timeout", *_LOST))
        error = error.__cause__ or error.__context__


def _names(error: BaseException) -> str:
    return " ".join(kind.__name__ for kind in type(error).__mro__)


def _status(error: BaseException) -> int | None:
    response = getattr(error, "response", None)
    places = (
        getattr(error, "status_code", None),
        getattr(response, "status_code", None),
        response.get("ResponseMetadata", {}).get("HTTPStatusCode") if isinstance(response, dict) else None,  # AWS
        getattr(error, "code", None),  # Google
        _inside_a_reply(error).get("code"),
    )
    return next((status for status in places if isinstance(status, int) and 400 <= status < 600), None)


def _inside_a_reply(error: BaseException) -> dict[str, Any]:
    """A gateway that has already sent HTTP 200 puts its error in the body, which LangChain raises as it is."""
    said = error.args[0] if isinstance(error, ValueError) and error.args else None
    if said is not None and type(said).__name__ == "ResponseError":  # OpenAI's Responses API names its codes
        return {"code": {"server_error": 500, "rate_limit_exceeded": 429}.get(said.code, 400), "message": said.message}
    return said if isinstance(said, dict) else {}


def explain(model: Model, error: Exception) -> CallFailed:
    """Goes by attributes and class names, so that no provider's package need be imported."""
    causes = list(_causes(error))
    names = " ".join(map(_names, causes))
    for cause in causes:
        if status := _status(cause):
            return _refusal(model, status, cause)
    if "NoCredentialsError" in names:
        return CallFailed("model", f"{model} has no credentials.", _AWS_KEYS)
    if any(word in names for word in ("ConnectError", "ConnectTimeout", "EndpointConnectionError")):
        return CallFailed("model", f"{model} could not be reached.", model.kind.unreachable_hint, transient=True)
    if "Timeout" in names:
        failure = CallFailed("timeout", f"{model} did not answer in time.", transient=True)
    elif any(word in names for word in _LOST):
        failure = CallFailed("model", f"The connection to {model} was lost.", transient=True)
    else:
        failure = CallFailed("model", f"{model} gave no usable reply: {_said(error)}.", "Check the base URL.")
    failure.maybe_billed = True
    return failure


def _refusal(model: Model, status: int, error: BaseException) -> CallFailed:
    details = str(getattr(error, "body", None) or error).lower()[:2000]
    lasting = next((hint for words, hint in _LASTING.items() if status < 500 and re.search(words, details)), None)
    hint = lasting or _HINTS.get(status, "")
    if status == 404:
        hint += model.kind.missing_model_hint.format(model=model.name)
    failure = CallFailed(
        "model",
        f"{model} answered HTTP {status}: {_said(error)}.",
        hint,
        transient=not lasting and (is_transient(status) or status == _NO_CAPACITY),
        retry_after=_retry_after(error),
    )
    failure.status, failure.details = status, details
    failure.maybe_billed = status in _GAVE_UP_WAITING or bool(_inside_a_reply(error))
    return failure


def _said(error: BaseException) -> str:
    body = getattr(error, "body", None) or _inside_a_reply(error)
    body = body.get("error", body) if isinstance(body, dict) else body
    message = body.get("message") if isinstance(body, dict) else body
    message = message or getattr(error, "message", None)  # Google
    return shorten(redact_error(str(message or error)), 300).rstrip(".")  # redacted first: half a key would not match


def _retry_after(error: BaseException) -> float:
    response = getattr(error, "response", None)
    of_aws = response.get("ResponseMetadata", {}).get("HTTPHeaders") if isinstance(response, dict) else None
    headers = of_aws or getattr(response, "headers", None) or {}
    of_google = re.search(r"retryDelay\W+(\d+)", str(getattr(error, "details", "")))
    return seconds_to_wait(headers.get("retry-after") or (of_google[1] if of_google else ""))
