"""Mail. Apprise reads the URL and connects. The message is ours, since Apprise takes no Message-ID or text part."""

from email import policy
from email.message import EmailMessage
from email.utils import format_datetime, formataddr
from functools import partial
from typing import Any

from apprise import NotifyFormat
from apprise.plugins.email import NotifyEmail
from apprise.plugins.email.smtp import AppriseSMTPController
from markdown_it.token import Token

from runner.content.items import digest
from runner.core.times import now
from runner.targets.notify.mail_page import page
from runner.targets.notify.markup import MAIL_TEXT, write
from runner.targets.notify.outline import outline
from runner.targets.notify.services import Step, send_whole

_THROUGH_AN_API = {
    f"Notify{name}"
    for name in (
        *("Brevo", "MailerSend", "Mailgun", "Office365", "Postmark", "Resend"),
        *("SES", "SMTP2Go", "SendGrid", "SendPulse", "SparkPost"),
    )
}
_POLICY = policy.SMTP.clone(cte_type="7bit", max_line_length=76)


def is_mail(plugin: Any) -> bool:
    return type(plugin) is NotifyEmail or type(plugin).__name__ in _THROUGH_AN_API


def steps(plugin: Any, title: str, tokens: list[Token], key: str) -> list[list[Step]]:
    """For each recipient, one message."""
    subject = title.replace("=?", "= ?")  # an encoded word could unpack to a line break
    form = plugin.resolve_format()
    text = write(outline(tokens, table_width=MAIL_TEXT.table_width), MAIL_TEXT) or title
    rich = page(title, tokens) if form == NotifyFormat.HTML else None
    if type(plugin).__name__ in _THROUGH_AN_API or plugin.pgp_mode != "no":  # then Apprise builds the message
        return [[partial(send_whole, plugin, subject, rich or text, form)]]

    def send(recipient: str) -> bool:
        message = _headed(plugin, recipient, subject, key)
        message.set_content(text)
        if rich:
            message.add_alternative(rich, subtype="html")
        with AppriseSMTPController(
            plugin.smtp_host, plugin.port, plugin.secure_mode, plugin.user, plugin.password, plugin.verify_certificate
        ) as server:
            return bool(server.sendmail(plugin.from_addr[1], [recipient], message.as_string()))

    everyone = [*(address for _, address in plugin.targets), *sorted(plugin.cc), *sorted(plugin.bcc)]
    return [[partial(send, recipient)] for recipient in dict.fromkeys(everyone)]


def _headed(plugin: Any, recipient: str, subject: str, key: str) -> EmailMessage:
    """As with Apprise, those in To do not see each other."""
    to = [address for _, address in plugin.targets]
    names = plugin.names | {address: name for name, address in plugin.targets}
    message = EmailMessage(_POLICY)
    for header, addresses in {
        "From": [plugin.from_addr[1]],
        "To": [recipient] if recipient in to else to,
        "Cc": sorted(plugin.cc - plugin.bcc),
        "Reply-To": sorted(plugin.reply_to),
    }.items():
        named = {plugin.from_addr[1]: plugin.from_addr[0]} if header == "From" else names
        if addresses:
            message[header] = ", ".join(formataddr((named.get(address) or "", address)) for address in addresses)
    message["Subject"] = subject
    message["Date"] = format_datetime(now())
    message["Message-ID"] = f"<{digest(key)}@cronograph.invalid>"
    message["Auto-Submitted"] = "auto-generated"  # so that nobody's out-of-office notice answers it
    for header, value in plugin.headers.items():
        del message[header]
        message[header] = value
    return message
