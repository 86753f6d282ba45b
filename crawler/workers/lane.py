"""One worker's part in one run: the pages it has claimed, on their way from the frontier back into the database."""

import time
from collections.abc import Callable
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from crawler import proxies, runs
from crawler.extract.paging import Cursor, request_for
from crawler.faults import FATAL, WALLS, Reason
from crawler.fetch.client import Client
from crawler.fetch.fetchers import Errand, Fetchers
from crawler.fetch.messages import Request
from crawler.fetch.pace import Pace
from crawler.fetch.session import Session
from crawler.frontier import pages
from crawler.models import Host, Lease, Run, Site
from crawler.recipe.schema import Recipe
from crawler.store import store_results
from crawler.workers import leases
from crawler.workers.reader import Result
from records import bulk
from records.drafts import add_sketches

# Claimed by all of a run's workers together, and by one. It bounds what a kill makes the crawler fetch twice.
CLAIMED_BY_RUN = 400
CLAIMED_BY_WORKER = 200
# A backlog worth another process.
BACKLOG = 300
WALLS_IN_A_ROW = 5


class Lane:
    def __init__(
        self,
        run: Run,
        lease: Lease,
        recipe: Recipe,
        most_slots: int,
        paces: dict[str, Pace],
        deliver: Callable[[Lane, Errand], None],
    ) -> None:
        self.lease, self.recipe, self.most_slots = lease, recipe, most_slots
        self.client = client = Client(recipe, proxies.rotation_for(recipe), paces)
        client.delay = run.delay_for(recipe)
        client.intranet = run.site.intranet
        client.cookies.load(run.site.cookies)
        client.robots.texts.update(run.robots)
        # Each run signs in afresh, since some sites show a guest fewer rows and say nothing.
        self.session = Session(client, recipe.login, signed_in=run.pages > 0) if recipe.login else None
        self.fetchers = Fetchers(client, self.session, lambda errand: deliver(self, errand))
        self.is_open = True
        self.has_room = False
        self._results: list[Result] = []
        self._fetching = 0
        self._target = 0
        self._walls = 0
        self._ending: Result | None = None
        self._urgent = True
        self._synced_at = self._emptied_at = 0.0

    def accept(self, result: Result) -> None:
        errand, fault = result.errand, result.fault
        is_shut_out = fault and fault.reason in (Reason.SIGN_IN, Reason.REFUSED) and not errand.page.failed_before
        if self.session and is_shut_out and not errand.signed_in_again:
            errand.signed_in_again = True
            self.session.expire(errand.session)
            self.fetchers.add([errand])
            return
        if not (fault and errand.page.failed_before):
            self._walls = self._walls + 1 if fault and fault.reason in WALLS else 0
        if fault and (fault.reason in FATAL or errand.ends_run or self._walls >= WALLS_IN_A_ROW):
            # It stays queued, like the pages behind it: the fault is not its own.
            self._ending, self._urgent = self._ending or result, True
            self.fetchers.resize(0)
            return
        self._fetching -= 1
        self._results.append(result)
        self._urgent |= errand.cursor is not None

    @property
    def is_due(self) -> bool:
        is_hungry = not self.lease.exclusive and self._fetching < max(1, self.lease.slots)
        return self._urgent or self._has_batch or (is_hungry and time.monotonic() - self._synced_at >= 0.1)

    @property
    def _has_batch(self) -> bool:
        if self._results and (len(self._results) * 2 >= self._target or not self._fetching):
            return True
        return time.monotonic() - self._emptied_at >= (3.0 if self.lease.exclusive else 0.5)

    def sync(self, *, leaving: bool = False) -> None:
        """Store what has been read and claim more, in one transaction."""
        if leaving or self._ending or self._has_batch:
            results, self._results, self._emptied_at = self._results, [], time.monotonic()
        else:
            # A list is stored at once, since its next page waits for that. Records are cheaper by the batch.
            results = [result for result in self._results if result.errand.cursor]
            self._results = [result for result in self._results if not result.errand.cursor]
        self._urgent = False
        claimed = []
        add_sketches(self.recipe.kind, (draft for result in results for draft in result.drafts))
        with transaction.atomic():
            run = runs.lock_run(self.lease.run_id)
            shares = dict(bulk.select(Lease, ("id", "slots"), "run_id", [self.lease.run_id]))
            # It was stopped, or this worker stalled for so long that another has its pages.
            if not run or shares.pop(self.lease.id, None) is None:
                self.is_open = False
                return
            store_results(run, self.recipe, results)
            self._share_state(run)
            if self._ending and self._ending.fault:
                pages.put_last(run, self._ending.errand.page)
                runs.abort(run, self._ending.fault, self._ending.errand.page.url)
            elif not leaving:
                claimed = self._claim(run, list(shares.values()))
            if run.ended_at:
                self.is_open = False
            else:
                run.active_at = timezone.now()
                bulk.save(run)
        self._synced_at = time.monotonic()
        self._fetching += len(claimed)
        self.fetchers.add([self._errand(page) for page in claimed])

    def close(self) -> None:
        self.is_open = False
        self.fetchers.close()

    def _claim(self, run: Run, other_slots: list[int]) -> list[pages.Claimed]:
        recipe, client, lease = self.recipe, self.client, self.lease
        delay = max(client.delay, client.robots.longest_delay)
        lease.exclusive = not other_slots and bool(delay or recipe.render or recipe.login or not run.pages)
        fair = -(-recipe.concurrency // (len(other_slots) + 1))
        slots = max(0, min(fair, recipe.concurrency - sum(other_slots), self.most_slots))
        self.fetchers.resize(slots)
        lease.slots, lease.expires_at = max(slots, self.fetchers.in_flight), timezone.now() + leases.TERM
        bulk.update(Lease, [{name: getattr(lease, name) for name in ("id", "slots", "exclusive", "expires_at")}])

        share = min(CLAIMED_BY_WORKER, CLAIMED_BY_RUN * slots // recipe.concurrency)
        self._target = min(share, max(2 * slots, int(10 / delay))) if delay else share
        budget = recipe.max_pages - run.pages
        if budget < CLAIMED_BY_RUN * 2:
            budget -= pages.count_in(run, pages.State.CLAIMED, CLAIMED_BY_RUN * 2)
        claimed = pages.claim(run, lease.id, min(self._target - self._fetching - len(self._results), budget))

        may_share = not lease.exclusive and len(other_slots) + 1 < recipe.concurrency
        run.has_room = self.has_room = may_share and pages.count_in(run, pages.State.QUEUED, BACKLOG) == BACKLOG
        if not (claimed or self._fetching or pages.count_in(run, pages.State.CLAIMED, 1)):
            is_queued = pages.count_in(run, pages.State.QUEUED, 1) > 0
            if not is_queued or budget <= 0:
                runs.finish(run, recipe, out_of_budget=is_queued)
        return claimed

    def _share_state(self, run: Run) -> None:
        """Swap with the database what the next worker, or one beside this, has to know."""
        client, site = self.client, run.site
        run.robots |= client.robots.texts.copy()
        if client.cookies.changed or (site.intranet is None and client.intranet is not None):
            site.cookies, site.intranet = client.cookies.dump(), client.intranet
            Site.objects.filter(id=site.id).update(cookies=site.cookies, intranet=site.intranet)
        if client.rotation:
            proxies.keep_score(client.rotation)
        now = timezone.now()
        names = self.lease.hosts
        hosts = bulk.query(Host, ("name", "next_at"), f"WHERE name IN ({bulk.places(names)})", names)
        stored = {host["name"]: host["next_at"] for host in hosts}
        for name in names:
            pace, theirs = client.paces[name], (stored.get(name, now) - now).total_seconds()
            if theirs > pace.resting:
                pace.rest(theirs)
            elif pace.resting:
                row = {"name": name, "next_at": now + timedelta(seconds=pace.resting)}
                bulk.insert(Host, [row], on_conflict="(name) DO UPDATE SET next_at = excluded.next_at")

    def _errand(self, page: pages.Claimed) -> Errand:
        if page.is_detail:
            return Errand(page, Request(page.url, headers=page.validators or {}))
        cursor = Cursor(**page.data["cursor"])
        return Errand(page, request_for(self.recipe, cursor), cursor)
