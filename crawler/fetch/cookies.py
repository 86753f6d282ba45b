"""The cookies that a site sets."""

import threading
import urllib.request
from collections import defaultdict
from http.client import HTTPMessage
from http.cookiejar import CookieJar
from types import SimpleNamespace
from typing import Any
from urllib.parse import urlsplit

from requests.cookies import create_cookie

from crawler.fetch.messages import Reply

_KEPT = ("name", "value", "domain", "path", "secure", "expires")


class Cookies:
    def __init__(self) -> None:
        # A jar ignores ports, but another port is another host here.
        self._jars: dict[int | None, CookieJar] = defaultdict(CookieJar)
        self._lock = threading.Lock()
        self.changed = False

    def header(self, url: str) -> str:
        if not self._jars:
            return ""
        request = urllib.request.Request(url)
        with self._lock:
            self._jars[urlsplit(url).port].add_cookie_header(request)
        return request.get_header("Cookie", "")

    def remember(self, reply: Reply) -> None:
        if "Set-Cookie" in reply.headers:
            message = HTTPMessage()
            for line in reply.headers.getlist("Set-Cookie"):  # type: ignore[attr-defined]
                message["Set-Cookie"] = line
            response: Any = SimpleNamespace(info=lambda: message)
            with self._lock:
                self._jars[urlsplit(reply.url).port].extract_cookies(response, urllib.request.Request(reply.url))
                self.changed = True

    def clear(self) -> None:
        with self._lock:
            self._jars.clear()

    def dump(self) -> list[dict[str, Any]]:
        with self._lock:
            self.changed = False
            return [
                {"port": port, **{name: getattr(cookie, name) for name in _KEPT}}
                for port, jar in self._jars.items()
                for cookie in jar
            ]

    def load(self, dumped: list[dict[str, Any]]) -> None:
        for cookie in dumped:
            self._jars[cookie["port"]].set_cookie(create_cookie(**{name: cookie[name] for name in _KEPT}))
