from runner.kinds.fields import WORDS, declare
from runner.kinds.target import Target


class Notify(Target):
    """Sends the message by mail, to chat, or to any other service that Apprise knows.

    Markdown is converted to the markup of Slack, Discord, Telegram, Mattermost, Zulip, Rocket.Chat, Google Chat and
    Microsoft Teams. Matrix gets plain text, unless the URL has `format=html`. A mail has an HTML part and a plain one,
    and loads no images or scripts. In chat, a table that is wide or holds a link becomes one line for each row.

    A message that is too long for a service is split between paragraphs or list items, and a retry sends only the
    missing parts. Add `overflow=truncate` to the URL to send only the first part, which suits SMS. Failures are retried
    as they are for a `webhook` target.

    Outside mail, an invisible space is put into mentions, so that they notify nobody. It is copied along with the text.
    To notify someone on purpose on Discord, add `ping=` to the URL.

    Give a password a variable of its own, as in `mailtos://USER:${PASSWORD}@HOST`. In `.env`, put its value in single
    quotes. A password inside a longer URL must be percent-encoded. Either way, write a `%` that comes before two
    hexadecimal digits as `%25`. An SMTP password must be ASCII.

    Mail through a provider's API, such as `sendgrid://`, or with `pgp=`, gets a new `Message-ID` on each attempt.

    HTML in the answer is shown as text, and an image becomes a link. Only `http`, `https` and `mailto` links work, but
    a model may write any such link. Redirects are followed only with `redirect=yes` in the URL.

    With several recipients, a retry by SMTP, Slack or Telegram skips those that are done. If one recipient is refused
    for good, those after it get the message again on each attempt. Other services repeat a failed part to all
    recipients.
    """

    key = "notify"
    example = "{notify: '${MAIL_URL}', title: 'Brief {{ run.date }}'}"

    notify: str = declare(WORDS, "An Apprise URL.", "url")

    def check(self) -> None:
        self.behaviour().check(self)
