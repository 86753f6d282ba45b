"""Fetches for one site: within its hosts, as robots.txt allows, at its pace, and through its proxies."""

import threading
from collections import defaultdict
from dataclasses import replace
from functools import cache
from typing import Self
from urllib.parse import quote, urljoin, urlsplit

from requests.utils import get_environ_proxies, select_proxy

from crawler.faults import PASSING, Fault, Reason
from crawler.fetch import bounds, robots
from crawler.fetch.cookies import Cookies
from crawler.fetch.messages import Reply, Request
from crawler.fetch.pace import Pace, retry_after
from crawler.fetch.rotation import Rotation
from crawler.fetch.transport import Transport
from crawler.recipe.schema import Recipe
from crawler.recipe.secrets import is_secret_header
from records.addresses import clean_url

USER_AGENT = f"{robots.PRODUCT}/0.1 (self-hosted collector)"
MAX_REDIRECTS = 10
HEADERS = {"Accept": "*/*", "Accept-Encoding": "gzip, deflate", "User-Agent": USER_AGENT}


def own_hosts(recipe: Recipe, scheme: str = "") -> set[str]:
    """The hosts that the recipe's cookies and credentials are meant for."""
    urls = (*recipe.start, *([recipe.login.url] if recipe.login else []))
    return {bounds.host_of(url) for url in urls if url.lower().startswith(scheme)}


class Client:
    """Threads may share it. `crawler.proxies.rotation_for` gives the rotation."""

    def __init__(self, recipe: Recipe, rotation: Rotation | None, paces: dict[str, Pace] | None = None) -> None:
        self.recipe, self.rotation = recipe, rotation
        self.delay = recipe.delay
        # Settled at the first request, unless the caller knows it from an earlier run.
        self.intranet: bool | None = None
        self.paces = defaultdict(Pace) if paces is None else paces
        self.cookies = Cookies()
        self.robots = robots.Robots(self._fetch_robots)
        self.stop = threading.Event()
        self._own_hosts = own_hosts(recipe)
        self._transport = Transport(recipe.concurrency)
        self._system_proxy = cache(_system_proxy)
        self._secret_headers = {name: text for name, text in recipe.headers.items() if is_secret_header(name)}
        # Many https sites still link to themselves by http, which would send the secrets in the clear.
        has_secrets = self._secret_headers or recipe.cookies or recipe.login
        self._https_only = self._own_hosts - own_hosts(recipe, "http:") if has_secrets else set()
        self._headers = HEADERS | {name: text for name, text in recipe.headers.items() if not is_secret_header(name)}
        if agent := recipe.user_agent:
            self._headers["User-Agent"] = agent if robots.PRODUCT in agent else f"{agent} {USER_AGENT}"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self.stop.set()
        self._transport.close()

    def fetch(self, request: Request) -> Reply:
        """A reply with status 2xx or 304, after redirects. Anything else raises Fault. It makes one try."""
        return self._follow(request, is_robots=False)

    def pace_of(self, url: str) -> Pace:
        return self.paces[bounds.host_of(url)]

    def _fetch_robots(self, url: str) -> Reply:
        try:
            return self._follow(Request(url), is_robots=True)
        except Fault as fault:
            if fault.reason in PASSING and self.pace_of(url).resting > robots.LONGEST_PAUSE:
                raise robots.unreadable(url, fault) from None
            raise

    def _follow(self, request: Request, *, is_robots: bool) -> Reply:
        if self.intranet is None:
            self.intranet = bounds.is_intranet(self.recipe.start, ask_dns=not self.recipe.proxy)
        self._transport.intranet = bool(self.intranet)
        host = bounds.host_of(request.url)
        trusted = host in self._own_hosts and not is_robots
        if trusted and host in self._https_only and request.url.startswith("http:"):
            request = replace(request, url=request.url.replace("http", "https", 1))
        for hop in range(MAX_REDIRECTS + 1):
            delay = self.delay
            # RFC 9309 has robots.txt followed to any host. It is sent no credentials.
            if not is_robots:
                if host not in self._own_hosts and not bounds.is_listed(host, self.recipe.hosts):
                    raise Fault(Reason.OFF_SITE, host)
                delay = max(delay, self.robots.check(request.url))
            reply = self._send(request, host, delay, trusted, robots.SECONDS if is_robots else 0)
            self.cookies.remember(reply)
            if reply.status not in (301, 302, 303, 307, 308) or "Location" not in reply.headers:
                reply.redirected = hop > 0
                return self._accept(reply, host)
            target = _target(reply)
            stays = bounds.host_of(target) == host and not (request.url.startswith("https:") and target[4] == ":")
            trusted, host = trusted and stays, bounds.host_of(target)
            keeps_request = stays and (reply.status in (307, 308) or request.method == "GET")
            request = replace(request, url=target) if keeps_request else Request(target)
        raise Fault(Reason.REDIRECTS)

    def _send(self, request: Request, host: str, delay: float, trusted: bool, seconds: float) -> Reply:
        headers = {**self._headers, **(self._secret_headers if trusted else {}), **request.headers}
        cookies = (self.cookies.header(request.url), headers.get("Cookie"), trusted and self.recipe.cookies)
        if any(cookies):
            headers["Cookie"] = "; ".join(str(part) for part in cookies if part)

        def through(proxy: str) -> Reply:
            if proxy:
                self._check_literal_address(request.url)
            self.paces[host].wait_turn(delay, self.stop)
            return self._transport.send(request, headers, proxy, seconds)

        if self.rotation:
            return self.rotation.send(through)
        return through("" if self.intranet else self._system_proxy(urlsplit(request.url).scheme, host))

    def _check_literal_address(self, url: str) -> None:
        """A proxy resolves names itself, so only what is plainly private can be refused here."""
        for address in bounds.resolve(urlsplit(url).hostname or "", ask_dns=False):
            if not bounds.is_allowed(address, intranet=bool(self.intranet)):
                raise Fault(Reason.PRIVATE, address)

    def _accept(self, reply: Reply, host: str) -> Reply:
        status = reply.status
        if 200 <= status < 300 or status == 304:
            return reply
        if status == 429 or status >= 500:
            self.paces[host].rest(retry_after(reply.headers.get("Retry-After", "")))
            raise Fault(Reason.THROTTLED if status == 429 else Reason.SERVER_ERROR, str(status))
        # Several firewalls of Chinese government sites challenge a robot with 412.
        reasons = {404: Reason.GONE, 410: Reason.GONE, 408: Reason.TIMEOUT} | dict.fromkeys(
            (401, 403, 412, 451), Reason.REFUSED
        )
        raise Fault(reasons.get(status, Reason.STATUS), str(status))


def _target(reply: Reply) -> str:
    # http.client read the header's bytes as Latin-1, so this sends the same bytes back.
    location = quote(reply.headers["Location"], safe="%/:=&?~#+!$,;'@()*[]", encoding="latin-1", errors="replace")
    if not (cleaned := clean_url(location, reply.url)):
        raise Fault(Reason.OFF_SITE, location)
    # The path and query stay as sent: a site may insist on the very parameters that cleaning drops.
    parts = urlsplit(urljoin(reply.url, location))
    return parts._replace(netloc=urlsplit(cleaned).netloc).geturl()


def _system_proxy(scheme: str, host: str) -> str:
    url = f"{scheme}://{host}/"
    return select_proxy(url, get_environ_proxies(url)) or ""
