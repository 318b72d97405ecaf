"""Turns whatever a provider's client raises into an error that says what to do."""

import contextlib
from collections.abc import Iterator

from runner.base.errors import RunError
from runner.base.prices import Model
from runner.base.secrets import redact
from runner.base.values import shorten

_HINTS = {
    401: "Check the API key.",
    403: "Check that the key may use this model.",
    404: "Check the model's name and the base URL.",
}


class CallFailed(RunError):
    status: int | None = None
    maybe_billed = False


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__


def explain(model: Model, error: Exception) -> CallFailed:
    """Goes by attributes and class names, so that no provider's package need be imported."""
    causes = list(_causes(error))
    names = " ".join(kind.__name__ for cause in causes for kind in type(cause).__mro__)
    for cause in causes:
        status = getattr(cause, "status_code", None) or getattr(getattr(cause, "response", None), "status_code", None)
        if isinstance(status, int) and status >= 400:
            failure = CallFailed(
                "model",
                f"{model} answered HTTP {status}: {_said(cause)}.",
                _HINTS.get(status, ""),
                transient=status in (408, 429) or status >= 500,
                retry_after=_retry_after(cause),
            )
            failure.status = status
            return failure
    never_connected = "ConnectError" in names or "ConnectTimeout" in names or "UnsupportedProtocol" in names
    if never_connected:
        hint = "Is Ollama running?" if model.provider == "ollama" else "Check the network and the base URL."
        return CallFailed("model", f"{model} could not be reached.", hint, transient=True)
    if "Timeout" in names:
        failure = CallFailed("timeout", f"{model} did not answer in time.", transient=True)
    elif "Connection" in names:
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
    with contextlib.suppress(AttributeError, TypeError, ValueError):
        return max(0.0, float(error.response.headers.get("retry-after")))  # type: ignore[attr-defined]
    return 0
