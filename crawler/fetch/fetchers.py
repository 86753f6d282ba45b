"""The threads that fetch one site's pages, with retries."""

import heapq
import itertools
import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from crawler.extract.paging import Cursor
from crawler.faults import PASSING, Fault, Reason
from crawler.fetch.browser import Browser
from crawler.fetch.client import Client
from crawler.fetch.messages import Reply, Request
from crawler.fetch.pace import Stopped
from crawler.fetch.session import Session
from crawler.frontier.pages import Claimed

logger = logging.getLogger(__name__)

# Seconds before each further try.
BACK_OFF = (1.0, 2.0, 4.0)
BACK_OFF_THROTTLED = (*BACK_OFF, 8.0, 16.0)
# A site is given up on once this many pages in a row have failed, with no success for this long.
HOPELESS_PAGES = 10
HOPELESS_SECONDS = 60.0


@dataclass(slots=True)
class Errand:
    """One page on its way through the threads, which fill in either `reply` or `fault`."""

    page: Claimed
    request: Request
    # Set for a list page.
    cursor: Cursor | None = None
    reply: Reply | None = None
    fault: Fault | None = None
    retried: list[Reason] = field(default_factory=list)
    # Which sign-in it was fetched under, and whether it has been fetched again after another.
    session: int = 0
    signed_in_again: bool = False
    ends_run: bool = False


class Fetchers:
    def __init__(self, client: Client, session: Session | None, deliver: Callable[[Errand], None]) -> None:
        self._client, self._session, self._deliver = client, session, deliver
        self._ready = threading.Condition()
        self._waiting: list[tuple[float, int, Errand]] = []
        self._order = itertools.count()
        self._threads: list[threading.Thread] = []
        self._size = 0
        self._failures: list[float] = []
        self.in_flight = 0

    def add(self, errands: list[Errand], after: float = 0.0) -> None:
        """Lists go first, so that the frontier never runs dry while there is more to find."""
        with self._ready:
            for errand in errands:
                due = 0.0 if errand.cursor and not after else time.monotonic() + after
                heapq.heappush(self._waiting, (due, next(self._order), errand))
            self._wake()

    def resize(self, size: int) -> None:
        """How many requests may be in flight."""
        with self._ready:
            if size != self._size:
                self._size = size
                self._wake()

    def halt(self) -> None:
        """Start no further request. Those under way are still delivered."""
        with self._ready:
            self._client.stop.set()
            self._ready.notify_all()

    @property
    def is_running(self) -> bool:
        return any(thread.is_alive() for thread in self._threads)

    def close(self) -> None:
        self.halt()
        self._client.close()
        if self._client.recipe.render:
            # The browser's processes end with its thread.
            for thread in self._threads:
                thread.join(15)

    def _wake(self) -> None:
        while len(self._threads) < min(self._size, self.in_flight + len(self._waiting)):
            self._threads.append(threading.Thread(target=self._work, name="fetch", daemon=True))
            self._threads[-1].start()
        self._ready.notify(len(self._waiting))

    def _work(self) -> None:
        browser = Browser(self._client) if self._client.recipe.render else None
        try:
            while errand := self._take():
                self._attempt(errand, browser)
                with self._ready:
                    self.in_flight -= 1
        except Stopped:
            pass
        finally:
            if browser:
                browser.close()

    def _take(self) -> Errand | None:
        with self._ready:
            while not self._client.stop.is_set():
                wait = self._waiting[0][0] - time.monotonic() if self._waiting and self.in_flight < self._size else None
                if wait is not None and wait <= 0:
                    self.in_flight += 1
                    return heapq.heappop(self._waiting)[2]
                self._ready.wait(wait)
        return None

    def _attempt(self, errand: Errand, browser: Browser | None) -> None:
        errand.reply = errand.fault = None
        pace = self._client.pace_of(errand.request.url)
        try:
            errand.reply = self._fetch(errand, browser)
            pace.recovered()
            self._failures = []
        except Fault as fault:
            if fault.reason in PASSING:
                throttled = fault.reason == Reason.THROTTLED
                # A page that has failed before says nothing of how the host is doing.
                if throttled or not (errand.retried or errand.page.failed_before):
                    pace.struggled(throttled=throttled)
                    self._failures.append(time.monotonic())
                failures = self._failures
                errand.ends_run = len(failures) >= HOPELESS_PAGES and failures[-1] - failures[0] >= HOPELESS_SECONDS
                pauses = (BACK_OFF_THROTTLED if throttled else BACK_OFF)[len(errand.retried) :]
                if pauses and not errand.ends_run:
                    errand.retried.append(fault.reason)
                    self.add([errand], after=pauses[0])
                    return
            errand.fault = fault
        except Stopped:
            raise
        except Exception as error:
            logger.exception("Fetching %s failed", errand.request.url)
            errand.fault = Fault(Reason.ERROR, repr(error))
        self._deliver(errand)

    def _fetch(self, errand: Errand, browser: Browser | None) -> Reply:
        if self._session:
            errand.session = self._session.ensure()
        plugin = self._client.recipe.plugin
        request = plugin.request(errand.request) if plugin else errand.request
        return browser.read(request, errand.cursor) if browser else self._client.fetch(request)
