"""robots.txt, as RFC 9309 says, with Crawl-delay."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable
from urllib.parse import urlsplit

from protego import Protego

from crawler.faults import PASSING, Fault, Reason
from crawler.fetch.messages import Reply
from crawler.fetch.pace import LONGEST_REST

PRODUCT = "Gleanery"
PARSED_BYTES = 512 * 1024
# Three tries of this length, and the pauses between them, give an answer within 30 seconds.
SECONDS = 7.0
PAUSES = (1.0, 2.0)
# A host that may not be asked again this soon gets no further try.
LONGEST_PAUSE = 3.0


def unreadable(url: str, cause: Fault) -> Fault:
    return Fault(Reason.ROBOTS_DOWN, f"{url} ({cause.detail or cause.reason})")


class Robots:
    def __init__(self, fetch: Callable[[str], Reply]) -> None:
        self._fetch = fetch
        self._locks: dict[str, threading.Lock] = defaultdict(threading.Lock)
        self._rules: dict[str, tuple[Protego, float] | Fault] = {}
        # By origin. A run keeps these, so that its next worker need not ask again.
        self.texts: dict[str, str] = {}
        self.longest_delay = 0.0

    def check(self, url: str) -> float:
        """Raises Fault unless the address may be fetched. Returns the host's Crawl-delay."""
        origin = "://".join(urlsplit(url)[:2])
        if origin not in self._rules:
            with self._locks[origin]:
                if origin not in self._rules:
                    self._rules[origin] = self._load(origin)
        found = self._rules[origin]
        if isinstance(found, Fault):
            raise Fault(found.reason, found.detail)
        if not found[0].can_fetch(url, PRODUCT):
            raise Fault(Reason.ROBOTS)
        return found[1]

    def _load(self, origin: str) -> tuple[Protego, float] | Fault:
        if origin not in self.texts:
            try:
                self.texts[origin] = self._download(f"{origin}/robots.txt")
            except Fault as fault:
                return fault
        rules = Protego.parse(self.texts[origin])
        delay = float(rules.crawl_delay(PRODUCT) or 0)
        if delay > LONGEST_REST:
            return Fault(Reason.ROBOTS, f"Crawl-delay: {delay:g}")
        self.longest_delay = max(self.longest_delay, delay)
        return rules, delay

    def _download(self, url: str) -> str:
        pauses = list(PAUSES)
        while True:
            try:
                return self._fetch(url).body[:PARSED_BYTES].decode("utf-8-sig", errors="replace").replace("\0", "")
            except Fault as fault:
                if fault.reason in (Reason.GONE, Reason.REFUSED, Reason.STATUS, Reason.REDIRECTS):
                    return ""
                if fault.reason not in PASSING:
                    raise
                if not pauses:
                    raise unreadable(url, fault) from None
            time.sleep(pauses.pop(0))
