"""One request and its reply, under the limits of time, size and address. It follows no redirect."""

import os
import socket
from base64 import b64encode
from collections.abc import Mapping
from functools import cache
from typing import Any
from urllib.parse import urlsplit

import requests
import socks
import urllib3
from requests.adapters import HTTPAdapter
from requests.utils import get_auth_from_url
from urllib3.exceptions import ConnectTimeoutError, NewConnectionError

from crawler.faults import Fault, Reason
from crawler.fetch import bounds, deadlines
from crawler.fetch.messages import MAX_BYTES, Reply, Request

CONNECT_SECONDS = 10.0
REQUEST_SECONDS = 60.0


class ProxyDown(Fault):
    """The proxy itself failed, whatever the state of the site."""


class Transport:
    """Keeps connections open between requests. Threads may share it."""

    def __init__(self, connections: int = 1) -> None:
        self.intranet = False
        self._adapter = _Adapter(self, connections)
        self._verify: bool | str = os.environ.get("REQUESTS_CA_BUNDLE") or True

    def send(self, request: Request, headers: Mapping[str, str], proxy: str = "", seconds: float = 0) -> Reply:
        """Raises Fault. It goes through the adapter, since a Session doubles the cost of a request."""
        seconds = seconds or REQUEST_SECONDS
        prepared: Any = requests.PreparedRequest()
        prepared.method, prepared.url = request.method, request.url.partition("#")[0]
        prepared.body = request.body or None
        prepared.headers = {**headers, "Content-Length": str(len(request.body))} if request.body else headers
        proxies = {"all": proxy} if proxy else {}
        timeout = (min(CONNECT_SECONDS, seconds), seconds)
        with deadlines.Deadline(seconds) as deadline:
            try:
                response: Any = self._adapter.send(prepared, timeout=timeout, verify=self._verify, proxies=proxies)
                body = _read(response)
            except (requests.RequestException, urllib3.exceptions.HTTPError, OSError, ValueError) as error:
                raise (Fault(Reason.TIMEOUT) if deadline.passed else _explain(error, bool(proxy))) from None
        if deadline.passed:
            raise Fault(Reason.TIMEOUT)
        if proxy and response.status == 407:
            raise ProxyDown(Reason.UNREACHABLE, "407")
        return Reply(request.url, response.status, response.headers, body, deadline.at - seconds)

    def close(self) -> None:
        self._adapter.close()


def _read(response: urllib3.HTTPResponse) -> bytes:
    pieces, size = [], 0
    for piece in response.stream(2**18, decode_content=True):
        pieces.append(piece)
        if (size := size + len(piece)) > MAX_BYTES:
            response.close()
            raise Fault(Reason.TOO_LARGE)
    return b"".join(pieces)


def _explain(error: BaseException, proxied: bool) -> Fault:
    causes = [error]
    while cause := causes[-1].__cause__ or causes[-1].__context__:
        causes.append(cause)

    def caused_by(*types: type) -> bool:
        return any(isinstance(cause, types) for cause in causes)

    # Only the innermost cause is quoted: the outer ones repeat addresses, which may hold a password.
    detail = str(getattr(causes[-1], "strerror", None) or causes[-1])
    if proxied:
        # A SOCKS5Error is the proxy's report on the site. Through a proxy, any other new connection is to the proxy.
        not_reached = caused_by(ConnectTimeoutError) and not caused_by(socks.SOCKS5Error)
        if not_reached or "Tunnel connection failed: 407" in detail:
            return ProxyDown(Reason.UNREACHABLE, detail)
    if caused_by(requests.exceptions.SSLError):
        return Fault(Reason.CERTIFICATE, detail)
    if caused_by(ConnectTimeoutError, requests.exceptions.ProxyError):
        return Fault(Reason.UNREACHABLE, detail)
    if caused_by(TimeoutError):
        return Fault(Reason.TIMEOUT)
    return Fault(Reason.STATUS if isinstance(error, ValueError) else Reason.CUT, detail)


class _Adapter(HTTPAdapter):
    def __init__(self, transport: Transport, connections: int) -> None:
        super().__init__(pool_connections=50, pool_maxsize=connections)
        self.transport = transport
        self.pools: dict[tuple[str, ...], Any] = {}

    def get_connection_with_tls_context(self, request: Any, verify: Any, proxies: Any = None, cert: Any = None) -> Any:
        key = (*urlsplit(request.url)[:2], *proxies.values())
        if key not in self.pools:
            pool: Any = super().get_connection_with_tls_context(request, verify, proxies, cert)
            pool.ConnectionCls = _watched(type(pool).ConnectionCls)
            # A proxy is an address that the admin typed, so only direct connections are checked.
            pool.conn_kw["guard"] = None if proxies else self.transport
            self.pools[key] = pool
        return self.pools[key]

    def request_url(self, request: Any, proxies: Any) -> str:
        return super().request_url(request, proxies) if proxies else request.path_url

    def proxy_headers(self, proxy: str) -> dict[str, str]:
        """requests would insist on Latin-1."""
        username, password = get_auth_from_url(proxy)
        account = b64encode(f"{username}:{password}".encode()).decode()
        return {"Proxy-Authorization": f"Basic {account}"} if username else {}

    def close(self) -> None:
        """urllib3 only forgets its pools, whose sockets would stay open until the garbage collector came by."""
        for pool in list(self.pools.values()):
            pool.close()

    def build_response(self, req: Any, resp: Any) -> Any:
        return resp


@cache
def _watched(base: Any) -> type:
    class Connection(base):
        def __init__(self, *args: Any, guard: Transport | None, **options: Any) -> None:
            super().__init__(*args, **options)
            self.guard = guard

        def _new_conn(self) -> socket.socket:
            connected = self._connect_checked(self.guard) if self.guard else super()._new_conn()
            deadlines.watch(connected)
            return connected

        def _connect_checked(self, guard: Transport) -> socket.socket:
            """Connects to the very addresses that were checked, so a second DNS answer cannot differ."""
            name: str = self._dns_host  # type: ignore[has-type]
            try:
                found = bounds.resolve(name)
            except OSError as error:
                raise Fault(Reason.UNREACHABLE, str(error)) from None
            allowed = [address for address in found if bounds.is_allowed(address, intranet=guard.intranet)]
            failure: Exception = Fault(Reason.PRIVATE, f"{name} = {', '.join(found)}")
            for self._dns_host in allowed[:4]:
                try:
                    return super()._new_conn()
                except (NewConnectionError, ConnectTimeoutError) as error:
                    failure = error
                finally:
                    self._dns_host = name
            raise failure

        def getresponse(self) -> Any:
            deadlines.watch(self.sock)
            return super().getresponse()

    return Connection
