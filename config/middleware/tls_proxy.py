"""Behind a TLS proxy, tells Django which scheme the visitor used and where they are."""

from contextlib import suppress
from ipaddress import ip_address

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse

from config.middleware import View


def see_through_proxy(get_response: View) -> View:
    if not settings.BEHIND_PROXY:
        raise MiddlewareNotUsed

    def middleware(request: HttpRequest) -> HttpResponse:
        if _may_be_proxy(request.META.get("REMOTE_ADDR", "")):
            # A proxy that names no scheme would otherwise be redirected without end.
            scheme = _last(request, "HTTP_X_FORWARDED_PROTO")
            request.META["wsgi.url_scheme"] = "http" if scheme == "http" else "https"
            with suppress(ValueError):
                request.META["REMOTE_ADDR"] = str(ip_address(_last(request, "HTTP_X_FORWARDED_FOR")))
        return get_response(request)

    return middleware


def _may_be_proxy(peer: str) -> bool:
    try:
        return not ip_address(peer).is_global
    except ValueError:
        # A Unix socket.
        return True


def _last(request: HttpRequest, header: str) -> str:
    """What the proxy added. The values before it came from the visitor."""
    return request.META.get(header, "").rpartition(",")[2].strip()
