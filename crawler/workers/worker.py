"""The loop that crawls: a command, a helper process and a Celery task all run this one."""

import contextlib
import itertools
import logging
import queue
import time
from collections import defaultdict
from collections.abc import Callable, Collection

from django.conf import settings
from django.db import InterfaceError, OperationalError

from crawler import runs
from crawler.faults import Fault, Reason
from crawler.fetch.client import own_hosts
from crawler.fetch.fetchers import Errand
from crawler.fetch.pace import Pace
from crawler.models import Run
from crawler.recipe.compiling import compile_recipe
from crawler.recipe.table import RecipeError
from crawler.workers import leases
from crawler.workers.lane import Lane
from crawler.workers.reader import Reader
from records import outbox

logger = logging.getLogger(__name__)

LOOK_EVERY = 0.25
# Each commit writes a segment, to be merged later. Where anyone can search, the tick indexes more often.
INDEX_EVERY = 5.0
# Runs are taken a few at a time, and by a busy worker one at a time, so that they spread over the workers.
RUNS_AT_A_TIME = 16
BUSY_SHARE = 0.7
BATCH = 12
WIND_DOWN_SECONDS = 5.0


class Worker:
    def __init__(self, run_ids: Collection[int] | None = None) -> None:
        """It takes part in these runs only or, with None, in any."""
        self._runs = Run.objects.filter(ended_at=None, **({} if run_ids is None else {"id__in": list(run_ids)}))
        self._lanes: list[Lane] = []
        self._paces: dict[str, Pace] = defaultdict(Pace)
        self._fetched: queue.PriorityQueue[tuple[bool, int, Lane, Errand]] = queue.PriorityQueue()
        self._order = itertools.count()
        self._name = ""
        self._stored = False
        # Whether there is work here for another worker.
        self.needs_help = False

    @property
    def may_need_help(self) -> bool:
        return any(not lane.lease.exclusive for lane in self._lanes)

    def work(self, until: Callable[[bool], bool]) -> None:
        """`until` is asked a few times a second, and told if the worker is idle. It ends with the index up to date."""
        with leases.worker_identity() as self._name, contextlib.closing(Reader()) as reader:
            try:
                self._loop(reader, until)
                self._wind_down(reader)
            finally:
                for lane in self._lanes:
                    lane.close()
                for lane in self._lanes:
                    leases.give_back(lane.lease)
        outbox.drain()

    def _loop(self, reader: Reader, until: Callable[[bool], bool]) -> None:
        looked, indexed, cpu = 0.0, time.monotonic(), time.process_time()
        while True:
            now = time.monotonic()
            if now - looked >= LOOK_EVERY:
                self._take_runs(1 if time.process_time() - cpu > BUSY_SHARE * (now - looked) else RUNS_AT_A_TIME)
                if until(not self._lanes):
                    return
                looked, cpu = time.monotonic(), time.process_time()
            if self._stored and now - indexed >= INDEX_EVERY:
                outbox.drain(wait=False)
                indexed, self._stored = time.monotonic(), False
            for lane in [lane for lane in self._lanes if lane.is_due or not lane.is_open]:
                self._sync(lane)
                if not lane.is_open:
                    lane.close()
                    self._lanes.remove(lane)
                    looked = 0.0
            self._read(reader, self._collect())

    def _wind_down(self, reader: Reader) -> None:
        """Store the replies that are on their way, or the next worker would ask for those pages again."""
        for lane in self._lanes:
            lane.fetchers.halt()
        ends = time.monotonic() + WIND_DOWN_SECONDS
        while time.monotonic() < ends and any(lane.fetchers.is_running for lane in self._lanes):
            self._read(reader, self._collect())
        while not self._fetched.empty():
            self._read(reader, self._collect())
        for lane in self._lanes:
            self._sync(lane, leaving=True)

    def _take_runs(self, most: int) -> None:
        leases.free_abandoned(self._name)
        own = [lane.lease.run_id for lane in self._lanes]
        # Those that nobody has begun come first.
        waiting = list(
            self._runs.filter(has_room=True).exclude(id__in=own).select_related("site").order_by("pages", "id")
        )
        self.needs_help = any(lane.has_room for lane in self._lanes)
        for run in waiting:
            free = settings.REQUESTS_PER_WORKER - sum(lane.most_slots for lane in self._lanes)
            if free <= 0 or len(self._lanes) >= len(own) + most:
                self.needs_help |= len(self._lanes) >= RUNS_AT_A_TIME or free <= 0
                break
            self._join(run, free)

    def _join(self, run: Run, free: int) -> None:
        try:
            recipe = compile_recipe(run.site.data)
        except RecipeError as error:
            runs.fail_run(run.id, Fault(Reason.RECIPE, str(error)))
            return
        if taken := leases.take(run.id, self._name, own_hosts(recipe) | set(recipe.hosts)):
            slots = 1 if recipe.render else min(recipe.concurrency, free)
            self._lanes.append(Lane(*taken, recipe, slots, self._paces, self._deliver))

    def _deliver(self, lane: Lane, errand: Errand) -> None:
        """Lists come first and batches are short, so that lists run ahead and leave work for other workers."""
        self._fetched.put((errand.cursor is None, next(self._order), lane, errand))

    def _collect(self) -> list[tuple[Lane, Errand]]:
        fetched = []
        with contextlib.suppress(queue.Empty):
            fetched.append(self._fetched.get(timeout=0.02)[2:])
            # The next page of a list waits until this one is read and stored.
            while len(fetched) < BATCH and not fetched[-1][1].cursor:
                fetched.append(self._fetched.get_nowait()[2:])
        return fetched

    def _read(self, reader: Reader, fetched: list[tuple[Lane, Errand]]) -> None:
        while fetched := [(lane, errand) for lane, errand in fetched if lane.is_open]:
            results = reader.read([(lane.recipe, errand) for lane, errand in fetched])
            for (lane, _), result in zip(fetched, results, strict=False):
                lane.accept(result)
            self._stored = True
            if len(results) < len(fetched):
                # The last took too long, which ends its run, and its other pages would take as long.
                slow = fetched[len(results) - 1][0]
                self._sync(slow)
            fetched = fetched[len(results) :]

    def _sync(self, lane: Lane, *, leaving: bool = False) -> None:
        try:
            lane.sync(leaving=leaving)
        except OperationalError, InterfaceError:
            # A full disk or a lost database is no fault of the site's. The run stays open, and is resumed.
            raise
        except Exception as error:
            logger.exception("Storing pages of %s failed", lane.recipe.name)
            runs.fail_run(lane.lease.run_id, Fault(Reason.ERROR, repr(error)))
            lane.is_open = False
