from runner.kinds.fields import TEXT, WORDS, declare, mapping_of
from runner.kinds.target import Target


class Webhook(Target):
    """Posts the run's record as JSON.

    The record leaves out `inputs`, `outputs` and `tool_calls`. Every attempt has the same `Idempotency-Key` header. Any
    2xx status is a success. A redirect is followed only if it is a 307 or 308 within the same origin.

    A failed delivery is tried up to 15 times, with waits that double from 5 seconds to an hour, or as `Retry-After`
    asks. It is tried only 3 times after a 4xx status other than 408 and 429, or an untrusted certificate.
    """

    key = "webhook"
    takes_record = True
    example = "{webhook: 'https://example.com/hook', secret: '${HOOK_SECRET}'}"

    webhook: str = declare(WORDS, "The URL to post to.", "url")
    headers: dict[str, str] = declare(mapping_of(TEXT), "HTTP headers to send.", "credential", default={})
    secret: str | None = declare(
        WORDS,
        "A key that signs the request as Standard Webhooks defines, written as `${NAME}`. If the key does not start"
        " with `whsec_`, give the verifying library its bytes.",
        "credential",
        default=None,
    )

    def check(self) -> None:
        self.behaviour().check(self)
