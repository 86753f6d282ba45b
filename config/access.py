"""Who may read: every view needs a sign-in, unless it says otherwise (see `search.views.access`)."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponseBase


class AccessMiddleware(LoginRequiredMiddleware):
    def process_view(
        self, request: HttpRequest, view_func: Callable[..., Any], view_args: Any, view_kwargs: Any
    ) -> HttpResponseBase | None:
        if settings.PUBLIC and getattr(view_func, "readable", False):
            return None
        return super().process_view(request, view_func, view_args, view_kwargs)
