"""Changes a reader's e-mail address, once they have shown that it is theirs."""

from datetime import timedelta
from typing import Any

from django.contrib import messages
from django.core import signing
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from records import notify

VALID = timedelta(days=3)


def change(request: HttpRequest, address: str) -> None:
    """Staff are taken at their word, so that someone alone on a laptop has no further step."""
    user: Any = request.user
    if address == user.email:
        return
    if user.is_staff or not address:
        _save(request, address)
        return
    token = signing.dumps(address, salt=_salt(user))
    link = request.build_absolute_uri(reverse("confirm-address", args=[token]))
    text = _("To have digests from Gleanery sent here, open this link. If you did not ask for them, do nothing.")
    try:
        notify.send_email([address], _("Confirm your address"), f"{text}\n\n{link}\n")
    except notify.NotSent as error:
        messages.error(request, _("Your e-mail address is unchanged. %(why)s") % {"why": error})
    else:
        note = _("Digests will go to %(address)s once you open the link that has been sent there.")
        messages.warning(request, note % {"address": address})


def confirm(request: HttpRequest, token: str) -> None:
    try:
        _save(request, signing.loads(token, salt=_salt(request.user), max_age=VALID))
    except signing.BadSignature:
        messages.error(request, _("This link has been used, has expired, or is for another account."))


def _salt(user: Any) -> str:
    """A link holds for one account, and until its address changes."""
    return f"address {user.pk} {user.email}"


def _save(request: HttpRequest, address: str) -> None:
    user: Any = request.user
    user.email = address
    user.save(update_fields=["email"])
    messages.success(request, _("Your e-mail address is saved."))
