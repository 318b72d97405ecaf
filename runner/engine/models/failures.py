"""Turns whatever a provider's client raises into an error that says what to do."""

from collections.abc import Iterator

from runner.base.errors import RunError
from runner.base.http import is_transient, seconds_to_wait
from runner.base.prices import Model
from runner.base.secrets import redact
from runner.base.values import shorten

_HINTS = {
    401: "Check the API key.",
    403: "Check that the key may use this model.",
    404: "Check the model's name and the base URL.",
}
_LOST = ("Connection", "NetworkError", "RemoteProtocolError")


class CallFailed(RunError):
    status: int | None = None
    maybe_billed = False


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
    status = getattr(error, "status_code", None) or getattr(getattr(error, "response", None), "status_code", None)
    return status if isinstance(status, int) and status >= 400 else None


def explain(model: Model, error: Exception) -> CallFailed:
    """Goes by attributes and class names, so that no provider's package need be imported."""
    causes = list(_causes(error))
    names = " ".join(map(_names, causes))
    for cause in causes:
        if status := _status(cause):
            failure = CallFailed(
                "model",
                f"{model} answered HTTP {status}: {_said(cause)}.",
                _HINTS.get(status, ""),
                transient=is_transient(status),
                retry_after=_retry_after(cause),
            )
            failure.status = status
            return failure
    if "ConnectError" in names or "ConnectTimeout" in names:
        hint = "Is Ollama running?" if model.provider == "ollama" else "Check the network and the base URL."
        return CallFailed("model", f"{model} could not be reached.", hint, transient=True)
    if "Timeout" in names:
        failure = CallFailed("timeout", f"{model} did not answer in time.", transient=True)
    elif any(word in names for word in _LOST):
        failure = CallFailed("model", f"The connection to {model} was lost.", transient=True)
    else:
        failure = CallFailed("model", f"{model} gave no usable reply: {_said(error)}.", "Check the base URL.")
    failure.maybe_billed = True
    return failure


def _said(error: BaseException) -> str:
    body = getattr(error, "body", None)
    body = body.get("error", body) if isinstance(body, dict) else body
    message = body.get("message") if isinstance(body, dict) else body
    return shorten(redact(str(message or error)), 300).rstrip(".")  # redacted first: half a key would not match


def _retry_after(error: BaseException) -> float:
    headers = getattr(getattr(error, "response", None), "headers", None) or {}
    return seconds_to_wait(headers.get("retry-after", ""))
