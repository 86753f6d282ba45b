"""Proxies take turns, and those that fail sit out."""

import itertools
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from crawler.faults import Fault, Reason
from crawler.fetch.messages import Reply
from crawler.fetch.transport import ProxyDown

FAILURES_TO_BENCH = 3
# When this many proxies in a row report a failure, it is taken to be the site's.
WITNESSES = 3


@dataclass
class Member:
    id: int
    url: str = field(repr=False)
    failures_in_a_row: int = 0


@dataclass(frozen=True)
class Use:
    member: Member
    # None for a failure.
    seconds: float | None


class Rotation:
    def __init__(self, members: list[Member]) -> None:
        self.members = members
        self._turns = itertools.count()
        self._lock = threading.Lock()
        self._uses: list[Use] = []

    def send(self, through: Callable[[str], Reply]) -> Reply:
        """Call `through` with one proxy after another, until one of them brings the site's own answer."""
        suspects: list[Member] = []
        doubt = Fault(Reason.NO_PROXY)
        while len(suspects) < WITNESSES and (member := self._next(suspects)):
            try:
                reply = through(member.url)
            except ProxyDown:
                self._record(member, None)
                continue
            except Fault as fault:
                if fault.reason not in (Reason.UNREACHABLE, Reason.TIMEOUT, Reason.CUT):
                    raise
                doubt = fault
            else:
                if reply.status != 502:
                    # Only now is it known that the site was up, and so that the others were at fault.
                    for suspect in suspects:
                        self._record(suspect, None)
                    self._record(member, time.monotonic() - reply.asked_at)
                    return reply
                doubt = Fault(Reason.SERVER_ERROR, "502")
            suspects.append(member)
        raise doubt

    def take_uses(self) -> list[Use]:
        with self._lock:
            uses, self._uses = self._uses, []
        return uses

    def _next(self, tried: list[Member]) -> Member | None:
        fit = [each for each in self.members if each.failures_in_a_row < FAILURES_TO_BENCH and each not in tried]
        return fit[next(self._turns) % len(fit)] if fit else None

    def _record(self, member: Member, seconds: float | None) -> None:
        with self._lock:
            member.failures_in_a_row = member.failures_in_a_row + 1 if seconds is None else 0
            self._uses.append(Use(member, seconds))
