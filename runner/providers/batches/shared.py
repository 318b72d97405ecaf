import contextlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import httpx2

from runner.records.batches import NotSubmitted

CLIENT_OPTIONS: dict[str, Any] = {"max_retries": 0, "timeout": 60}  # a retry could submit a batch twice
_TOO_BUSY = (501, 529)


@contextlib.contextmanager
def telling_refusals() -> Iterator[None]:
    """Around the request that creates a batch. A gateway's 502 or a lost reply does not show that none was made."""
    try:
        yield
    except Exception as error:
        status = getattr(error, "status_code", 0)
        unsent = isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout)
        if unsent or status in _TOO_BUSY or (400 <= status < 500 and status != 408):
            raise NotSubmitted(str(error)) from error
        raise


def read_as_live(chat_model: Callable[..., Any], bodies: Iterable[dict[str, Any]]) -> Iterator[Any]:
    """LangChain has no public way to convert a reply, so its client is handed each as if it had just come."""
    coming: list[dict[str, Any]] = []
    transport = httpx2.MockTransport(lambda _: httpx2.Response(200, json=coming[0]))
    with httpx2.Client(transport=transport, trust_env=False) as client:
        chat = chat_model(api_key="none", base_url="http://batch.invalid", http_client=client, **CLIENT_OPTIONS)
        for body in bodies:
            coming[:] = [body]
            try:
                yield chat.invoke("-")
            except Exception:  # noqa: BLE001 - whatever a malformed reply raises; the caller keeps it charged
                yield None
