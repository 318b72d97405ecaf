from runner.kinds.fields import TEXT, WORDS, declare, mapping_of
from runner.kinds.target import Target


class Webhook(Target):
    """A POST of the run record as JSON, with an idempotency key."""

    key = "webhook"
    takes_record = True
    example = "{webhook: 'https://example.com/hook', secret: '${HOOK_SECRET}'}"

    webhook: str = declare(WORDS, "The URL.", "url")
    headers: dict[str, str] = declare(mapping_of(TEXT), "HTTP headers to send.", "credential", default={})
    secret: str | None = declare(WORDS, "`${NAME}` of a key to sign the body with.", "credential", default=None)

    def check(self) -> None:
        self.behaviour().check(self)
