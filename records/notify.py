"""Sends a message by e-mail or through Apprise."""

import smtplib
from collections.abc import Sequence

from django.core.mail import EmailMultiAlternatives, get_connection
from django.utils.translation import gettext as _
lazy import apprise

from records.models.mail import MailServer

_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


class NotSent(Exception):
    """The message did not go out. The text holds no address, since those hold tokens."""


def can_send_email() -> bool:
    return MailServer.objects.exists()


def send_email(
    addresses: Sequence[str],
    subject: str,
    text: str,
    html: str | None = None,
    *,
    message_id: str | None = None,
    server: MailServer | None = None,
) -> None:
    """To a mailbox, a message sent again under the same `message_id` is the same message."""
    if not (server := server or MailServer.objects.first()):
        raise NotSent(_("No mailbox is set up to send from."))
    connection = get_connection(
        host=server.host_name,
        port=server.port,
        username=server.user or server.address,
        password=server.password,
        use_ssl=server.port == 465,
        use_tls=server.port != 465 and server.host not in _THIS_MACHINE,
        timeout=30,
    )
    headers = {"Message-ID": message_id} if message_id else {}
    message = EmailMultiAlternatives(
        " ".join(subject.split()),
        text,
        f"Gleanery <{server.address}>",
        addresses,
        connection=connection,
        headers=headers,
    )
    if html:
        message.attach_alternative(html, "text/html")
    try:
        message.send()
    except smtplib.SMTPAuthenticationError as error:
        raise NotSent(_("The mail server refused the password. It may want an authorisation code.")) from error
    # A name or a password with Chinese in it is a ValueError.
    except (OSError, ValueError) as error:
        raise NotSent(_("The mail server did not take the message: %(error)s") % {"error": error}) from error


def send_apprise(url: str, subject: str, text: str) -> None:
    sender = apprise.Apprise()
    if not sender.add(url):
        raise NotSent(_("Apprise does not understand the address."))
    if not sender.notify(title=subject, body=text, body_format=apprise.NotifyFormat.TEXT):
        raise NotSent(_("The service did not take the message."))
