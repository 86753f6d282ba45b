"""A reader's own account: e-mail address, password and API tokens."""

from django.contrib import messages
from django.contrib.auth.views import PasswordChangeView
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse_lazy
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from inbox import addresses
from inbox.forms import EmailForm, TokenForm
from inbox.models import Token


class ChangePassword(SuccessMessageMixin, PasswordChangeView):
    template_name = "account/password.html"
    success_url = reverse_lazy("account")
    success_message = _("Your password is changed.")


@never_cache
def account(request: HttpRequest) -> HttpResponse:
    initial = {"email": getattr(request.user, "email", "")}
    email = EmailForm(request.POST if "email" in request.POST else None, initial=initial)
    token = TokenForm(request.POST if "name" in request.POST else None)
    if email.is_valid():
        addresses.change(request, email.cleaned_data["email"])
        return redirect("account")
    # Shown in this reply alone: a redirect would have to keep the secret somewhere.
    secret = Token.issue(request.user, token.cleaned_data["name"]) if token.is_valid() else None
    context = {
        "email_form": email,
        "token_form": TokenForm() if secret else token,
        "secret": secret,
        "tokens": Token.objects.filter(user=request.user.pk),
    }
    return render(request, "account/account.html", context)


def confirm_address(request: HttpRequest, token: str) -> HttpResponse:
    addresses.confirm(request, token)
    return redirect("account")


@require_POST
def revoke_token(request: HttpRequest, id: int) -> HttpResponse:
    get_object_or_404(Token, id=id, user=request.user).delete()
    messages.success(request, _("The token is revoked."))
    return redirect("account")
