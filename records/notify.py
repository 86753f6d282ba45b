"""Sends a message by e-mail or through Apprise."""

import smtplib
from collections.abc import Sequence

from django.conf import settings
from django.core.mail import EmailMultiAlternatives
from django.utils.translation import gettext as _


class NotSent(Exception):
    """The message did not go out. The text holds no address, since those hold tokens."""


def send_email(
    addresses: Sequence[str], subject: str, text: str, html: str | None = None, *, message_id: str | None = None
) -> None:
    """To a mailbox, a message sent again under the same `message_id` is the same message."""
    if not settings.EMAIL_HOST:
        raise NotSent(_("No mail server is set: see GLEANERY_SMTP_HOST."))
    headers = {"Message-ID": message_id} if message_id else {}
    message = EmailMultiAlternatives(" ".join(subject.split()), text, to=list(addresses), headers=headers)
    if html:
        message.attach_alternative(html, "text/html")
    try:
        message.send()
    except (smtplib.SMTPException, OSError) as error:
        raise NotSent(_("The mail server did not take the message: %(error)s") % {"error": error}) from error


def send_apprise(url: str, subject: str, text: str) -> None:
    import apprise

    sender = apprise.Apprise()
    if not sender.add(url):
        raise NotSent(_("Apprise does not understand the address."))
    if not sender.notify(title=subject, body=text, body_format=apprise.NotifyFormat.TEXT):
        raise NotSent(_("The service did not take the message."))
