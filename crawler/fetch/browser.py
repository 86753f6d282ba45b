"""Reads pages in headless Chromium. The browser has no network: the site's client fetches everything for it."""

import os
import shutil
import time
from dataclasses import dataclass, replace
from typing import Any

from django.conf import settings

from crawler.extract.paging import Cursor
from crawler.extract.selectors import Selector, is_xpath
from crawler.faults import FATAL, PASSING, Fault, Reason
from crawler.fetch.client import Client
from crawler.fetch.messages import MAX_BYTES, Reply, Request
from crawler.fetch.pace import Stopped

NAMES = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    # macOS and Windows keep browsers off PATH.
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)
FETCHED = {"document", "script", "stylesheet", "xhr", "fetch"}
OFFLINE = [
    "--proxy-server=http://offline.invalid",
    "--proxy-bypass-list=<-loopback>",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
]
PASSED_ON = {"accept", "content-type", "cookie", "authorization", "referer", "origin"}
# A page is ready when it has not changed for this long; one that keeps changing, or stays empty, is read as it is.
QUIET_SECONDS = 0.5
PATIENCE_SECONDS = 10.0
MAX_REQUESTS = 300


@dataclass
class _Tab:
    page: Any
    # Which list it shows, and which page of it.
    cursor: Cursor | None


class Browser:
    """Only the thread that first uses it may go on to."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._playwright: Any = None
        self._context: Any = None
        self._lists: dict[tuple[int, str], _Tab] = {}
        self._assets: dict[str, Reply] = {}
        self._document: Reply | None = None
        self._trouble: Exception | None = None
        self._requests = 0
        self._fetching = 0.0

    def read(self, request: Request, cursor: Cursor | None = None) -> Reply:
        """The page once its scripts have run. A list's later pages are reached by the recipe's `click`."""
        self._start()
        from playwright.sync_api import Error

        try:
            return self._read(request, cursor)
        except Error as error:
            self.close()
            raise Fault(Reason.BROWSER, error.message.splitlines()[0]) from None

    def close(self) -> None:
        if self._playwright:
            self._playwright.stop()
        self._playwright, self._context, self._lists = None, None, {}

    def _start(self) -> None:
        if self._context:
            return
        try:
            from playwright.sync_api import Error, sync_playwright
        except ImportError:
            raise Fault(Reason.NO_BROWSER, 'pip install ".[browser]"') from None
        path = next(filter(None, map(shutil.which, [settings.CHROMIUM] if settings.CHROMIUM else NAMES)), None)
        if not path:
            raise Fault(Reason.NO_BROWSER, f"{settings.CHROMIUM or 'chromium'} (PATH, GLEANERY_CHROMIUM)")
        self._playwright = sync_playwright().start()
        try:
            is_root = hasattr(os, "geteuid") and os.geteuid() == 0
            browser = self._playwright.chromium.launch(executable_path=path, args=OFFLINE, chromium_sandbox=not is_root)
        except Error as error:
            self.close()
            raise Fault(Reason.NO_BROWSER, error.message.splitlines()[0]) from None
        self._context = browser.new_context(service_workers="block", accept_downloads=False)
        self._context.route("**/*", self._answer)

    def _read(self, request: Request, cursor: Cursor | None) -> Reply:
        rules = self._client.recipe.listing
        clicking = cursor if rules.click else None
        tab = self._lists.pop((clicking.start, clicking.keyword), None) if clicking else None
        self._trouble = None
        try:
            if tab is None:
                reply = self._client.fetch(request)
                if "html" not in reply.content_type:
                    return reply
                tab = _Tab(self._context.new_page(), clicking and replace(clicking, page=1))
                self._document, self._requests = reply, 0
                tab.page.goto(_with_fragment(reply.url, request.url), wait_until="commit", timeout=0)
                self._settle(tab.page, rules.item if cursor else None)
            # After a restart the tab is gone, and every click up to this page is made again.
            while rules.click and clicking and tab.cursor and tab.cursor.page < clicking.page:
                self._click(tab.page, rules.click)
                tab.cursor = tab.cursor.following()
            markup, url = self._markup(tab.page).encode(errors="replace"), tab.page.url
            if len(markup) > MAX_BYTES:
                raise Fault(Reason.TOO_LARGE)
            if clicking:
                self._lists[clicking.start, clicking.keyword], tab = tab, None
            return Reply(url, 200, {"Content-Type": "text/html"}, markup, encoding="utf-8")
        finally:
            if tab:
                tab.page.close()

    def _click(self, page: Any, selector: Selector) -> None:
        button = _locate(page, selector).first
        if button.count() and button.is_visible() and button.is_enabled():
            before, self._requests = self._markup(page), 0
            button.dispatch_event("click")
            self._settle(page, self._client.recipe.listing.item, before)

    def _settle(self, page: Any, expected: Selector | None, before: str = "") -> None:
        """Time spent fetching for the page, which is mostly the politeness delay, does not count as waiting."""
        started = changed = self._clock()
        last = before, self._requests
        while (now := self._clock()) - started < PATIENCE_SECONDS and not self._trouble:
            page.wait_for_timeout(50)
            if (state := (self._markup(page), self._requests)) != last:
                last, changed = state, self._clock()
            is_quiet = now - changed >= QUIET_SECONDS * (4 if last[0] == before else 1)
            if is_quiet and (not expected or _locate(page, expected).count()):
                break
        # A list whose data did not arrive would otherwise look like a list that has ended.
        if self._trouble:
            raise self._trouble

    def _clock(self) -> float:
        return time.monotonic() - self._fetching

    def _markup(self, page: Any) -> str:
        # Unlike page.content(), this gives up on a page whose script never returns.
        timeout = (PATIENCE_SECONDS + 30 * self._client.delay) * 2000
        return page.wait_for_function("() => document.documentElement?.outerHTML", timeout=timeout).json_value()

    def _answer(self, route: Any) -> None:
        asked, started = route.request, time.monotonic()
        try:
            reply = self._fetch(asked) if asked.resource_type in FETCHED and self._requests < MAX_REQUESTS else None
        except (Fault, Stopped) as error:
            if not isinstance(error, Fault) or error.reason in FATAL | PASSING | {Reason.REFUSED}:
                self._trouble = error
            reply = None
        finally:
            self._fetching += time.monotonic() - started
        if reply is None:
            route.abort()
            return
        shown = {name: text for name, text in reply.headers.items() if name.lower().startswith(("access-", "set-c"))}
        encoding = self._client.recipe.encoding
        content_type = f"{reply.content_type.partition(';')[0]}; charset={encoding}" if encoding else reply.content_type
        route.fulfill(status=reply.status, headers=shown, content_type=content_type, body=reply.body)

    def _fetch(self, asked: Any) -> Reply:
        self._requests += 1
        if self._document and asked.resource_type == "document":
            reply, self._document = self._document, None
            return reply
        if asked.url in self._assets:
            return self._assets[asked.url]
        headers = {name.title(): text for name, text in asked.headers.items() if name in PASSED_ON or name[:2] == "x-"}
        reply = self._client.fetch(Request(asked.url, asked.method, asked.post_data_buffer, headers))
        if asked.resource_type in ("script", "stylesheet") and len(self._assets) < MAX_REQUESTS:
            self._assets[asked.url] = reply
        return reply


def _with_fragment(url: str, asked: str) -> str:
    return url if "#" in url or "#" not in asked else f"{url}#{asked.partition('#')[2]}"


def _locate(page: Any, selector: Selector) -> Any:
    from parsel.csstranslator import css2xpath

    return page.locator("xpath=" + (selector.source if is_xpath(selector.source) else css2xpath(selector.source)))
