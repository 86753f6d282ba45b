"""When a host may next be asked."""

import threading
import time
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

from django.utils import timezone

from crawler.faults import Fault, Reason

# A longer rest ends the run, which is then reported as blocked.
LONGEST_WAIT = 600.0
LONGEST_REST = 86_400.0
SLOWEST = 5.0


class Stopped(Exception):
    """The run ended while a request waited for its turn."""


class Pace:
    """Shared by all the threads and sites of one worker that use this host."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._next = 0.0
        self._extra = 0.0
        self._troubles = 0

    def wait_turn(self, delay: float, stop: threading.Event) -> None:
        while not stop.is_set():
            with self._lock:
                now = time.monotonic()
                if (wait := self._next - now) <= 0:
                    self._next = now + delay + self._extra
                    return
            if wait > LONGEST_WAIT + delay:
                raise Fault(Reason.RESTING, f"{timezone.localtime() + timedelta(seconds=wait):%Y-%m-%d %H:%M}")
            stop.wait(wait)
        raise Stopped

    def rest(self, seconds: float) -> None:
        with self._lock:
            self._next = max(self._next, time.monotonic() + min(seconds, LONGEST_REST))

    @property
    def resting(self) -> float:
        return max(0.0, self._next - time.monotonic())

    def struggled(self, *, throttled: bool = False) -> None:
        """One broken page says little, so errors slow the pace only from the third in a row."""
        self._troubles += 1
        if throttled or self._troubles >= 3:
            self._extra = min(SLOWEST, max(0.2, self._extra * 1.5))

    def recovered(self) -> None:
        self._troubles = 0
        self._extra = self._extra * 0.8 if self._extra > 0.02 else 0.0


def retry_after(header: str) -> float:
    """Seconds, or 0 if the header is missing or makes no sense."""
    if header.strip().isdecimal():
        return float(header)
    try:
        moment = parsedate_to_datetime(header)
    except ValueError, OverflowError:
        return 0.0
    return max(0.0, (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds())
