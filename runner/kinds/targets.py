"""Where a schedule sends its answer and its alerts. Each target is named by its one required key."""

from typing import ClassVar

from runner.kinds.fields import (
    NAME,
    TEXT,
    WORDS,
    Declared,
    choice,
    declare,
    keyed_by_first_field,
    mapping_of,
    one_or_more,
)


class Target(Declared):
    key: ClassVar[str]
    example: ClassVar[str]

    name: str | None = declare(WORDS, "What records call it. Default: its kind and position.", default=None)
    title: str | None = declare(
        TEXT, "A subject line. Default: the schedule's name and the date.", "template", default=None
    )
    output: str | None = declare(NAME, "The output node to send, if it was reached. Default: the answer.", default=None)
    when: tuple[str, ...] = declare(
        one_or_more(choice("succeeded", "degraded", "empty")),
        "The results that are sent. `empty` may be added.",
        default=["succeeded", "degraded"],
    )


class File(Target):
    """A file, replaced atomically."""

    key = "file"
    example = "{file: 'briefs/{{ run.date }}.md'}"

    file: str = declare(WORDS, "A relative path lands under `out/` in the state folder.", "template")


class Webhook(Target):
    """A POST of the run record as JSON, with an idempotency key."""

    key = "webhook"
    example = "{webhook: 'https://example.com/hook', secret: '${HOOK_SECRET}'}"

    webhook: str = declare(WORDS, "The URL.", "url")
    headers: dict[str, str] = declare(mapping_of(TEXT), "HTTP headers to send.", "credential", default={})
    secret: str | None = declare(WORDS, "`${NAME}` of a key to sign the body with.", "credential", default=None)


class Notify(Target):
    """Mail, chat or any other service that Apprise knows. Markdown is converted and split to suit it."""

    key = "notify"
    example = "{notify: '${MAIL_URL}', title: 'Brief {{ run.date }}'}"

    notify: str = declare(WORDS, "An Apprise URL.", "url")


TARGETS: dict[str, type[Target]] = {target.key: target for target in (File, Webhook, Notify)}
TARGET = keyed_by_first_field(*TARGETS.values())
