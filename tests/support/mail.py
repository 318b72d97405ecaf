"""An SMTP server on loopback.

with serve_mail() as server:
    send(Notify(notify=server.url("team@example.com")), letter)
    assert server.mails[0].message["Subject"] == "Brief"
"""

import asyncio
import email
import email.policy
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from email.message import EmailMessage

from aiosmtpd.smtp import SMTP, AuthResult

PASSWORD = "mail-password-0123"


@dataclass(frozen=True)
class Mail:
    recipients: list[str]
    raw: bytes

    @property
    def message(self) -> EmailMessage:
        return email.message_from_bytes(self.raw, policy=email.policy.default)

    def body(self, kind):
        """`plain` or `html`."""
        return self.message.get_body([kind]).get_content().replace("\r\n", "\n")


class MailServer:
    def __init__(self):
        self.port = 0
        self.mails = []
        self.refused = {}
        """An address, and the reply that it gets, such as "550 No such user"."""

    def url(self, *recipients, password=PASSWORD, options=""):
        to = ",".join(recipients or ["team@example.com"])
        return f"mailto://bot:{password}@127.0.0.1:{self.port}?from=brief@example.com&to={to}{options}"

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address not in self.refused:
            envelope.rcpt_tos.append(address)
        return self.refused.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        self.mails.append(Mail(envelope.rcpt_tos, envelope.content))
        return "250 OK"


def _sign_in(server, session, envelope, mechanism, given):
    return AuthResult(success=given.password == PASSWORD.encode(), handled=False)


@contextmanager
def serve_mail(tls=None):
    """With a `tls` context, it takes no password and no mail before STARTTLS."""
    made, loop = MailServer(), asyncio.new_event_loop()

    def session():
        secure = {"tls_context": tls, "require_starttls": bool(tls), "auth_require_tls": bool(tls)}
        return SMTP(made, hostname="localhost", authenticator=_sign_in, loop=loop, **secure)

    async def close():
        listener.close()
        sessions = asyncio.all_tasks() - {asyncio.current_task()}
        for task in sessions:
            task.cancel()
        await asyncio.gather(*sessions, return_exceptions=True)

    listener = loop.run_until_complete(loop.create_server(session, "127.0.0.1", 0))
    made.port = listener.sockets[0].getsockname()[1]
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    try:
        yield made
    finally:
        asyncio.run_coroutine_threadsafe(close(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
