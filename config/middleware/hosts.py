"""The names that the server answers to.

A page elsewhere can point its own name at this machine, and then read the replies (DNS rebinding). It cannot do that
with a bare address, so those are safe to accept.
"""

import socket
from contextlib import suppress
from ipaddress import ip_address

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.http.request import split_domain_port

from config.middleware import View

# Django has no pattern for that, so its wildcard is narrowed here.
ANY_ADDRESS = "*"


def on_the_network(host: str) -> list[str]:
    """ALLOWED_HOSTS for a server that listens on `host`, and has not been told how other machines know it."""
    own = socket.gethostname().lower()
    return [*settings.ALLOWED_HOSTS, host.lower(), own, f"{own.partition('.')[0]}.local", ANY_ADDRESS]


def refuse_other_names(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        if _is_ours(request):
            return get_response(request)
        problem = "Gleanery does not answer to this name. Set GLEANERY_URL to the address that you typed.\n"
        return HttpResponseBadRequest(problem, content_type="text/plain")

    return middleware


def _is_ours(request: HttpRequest) -> bool:
    with suppress(DisallowedHost, ValueError):
        name, _port = split_domain_port(request.get_host())
        return name in settings.ALLOWED_HOSTS or bool(ip_address(name.strip("[]")))
    return False
