from runner.kinds.fields import WORDS, declare
from runner.kinds.target import Target


class Notify(Target):
    """Mail, chat or any other service that Apprise knows. Markdown is converted and split to suit it."""

    key = "notify"
    example = "{notify: '${MAIL_URL}', title: 'Brief {{ run.date }}'}"

    notify: str = declare(WORDS, "An Apprise URL.", "url")

    def check(self) -> None:
        self.behaviour().check(self)
