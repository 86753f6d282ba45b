"""Who may read: every view needs a sign-in, unless it says otherwise (see `search.views.access`)."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponseBase, JsonResponse

from inbox.models import Token


class AccessMiddleware(LoginRequiredMiddleware):
    def process_view(
        self, request: HttpRequest, view_func: Callable[..., Any], view_args: Any, view_kwargs: Any
    ) -> HttpResponseBase | None:
        is_open = settings.PUBLIC and getattr(view_func, "readable", False)
        if getattr(view_func, "for_programs", False):
            scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
            if scheme.lower() == "bearer":
                if (user := Token.user_of(secret.strip())) is None:
                    return _refuse("This token is unknown, or has been revoked.")
                request.user = user
            if not (is_open or request.user.is_authenticated):
                return _refuse("Sign in, or send a token from your account page as 'Authorization: Bearer TOKEN'.")
        return None if is_open else super().process_view(request, view_func, view_args, view_kwargs)


def _refuse(reason: str) -> JsonResponse:
    return JsonResponse({"error": reason}, status=401, headers={"WWW-Authenticate": "Bearer"})
