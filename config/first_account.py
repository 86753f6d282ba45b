"""The link that creates the admin account. It works only while there is none."""

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import BaseUserCreationForm
from django.contrib.auth.models import User
from django.core import signing
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

VALID_SECONDS = 24 * 3600


class AccountForm(BaseUserCreationForm):
    class Meta:
        model = User
        fields = ["username", "email"]
        help_texts = {"username": "", "email": _("Optional. You are told here when a site breaks.")}


def is_needed() -> bool:
    return not User.objects.filter(is_superuser=True).exists()


def _signer() -> signing.TimestampSigner:
    """Made at each use, since the key may be taken from the database after this module is imported."""
    return signing.TimestampSigner(salt="first-account", sep=".")


def link_path() -> str:
    return reverse("first-account", args=[_signer().sign("new")])


@login_not_required
@transaction.atomic
def first_account(request: HttpRequest, token: str) -> HttpResponse:
    if not is_needed():
        return redirect("login")
    try:
        _signer().unsign(token, max_age=VALID_SECONDS)
    except signing.BadSignature:
        return render(request, "first_account.html", status=403)
    form = AccountForm(request.POST) if request.method == "POST" else AccountForm()
    if not form.is_valid():
        return render(request, "first_account.html", {"form": form})
    form.instance.is_staff = form.instance.is_superuser = True
    login(request, form.save(), backend="django.contrib.auth.backends.ModelBackend")
    return redirect("home")
