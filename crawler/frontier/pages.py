"""Queues pages, hands them out, and keeps the result of each visit."""

from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from crawler.extract.paging import Cursor, first_pages, request_for
from crawler.faults import Reason
from crawler.models import Page, Run
from crawler.recipe.schema import Recipe
from records import bulk
from records.addresses import clean_url
from records.hashing import hash64

State = Page.State
# A full crawl asks again for the pages of open jobs, and for other pages this young.
RECHECK_AGE = timedelta(days=30)
# No newer run reads the lists meanwhile, so the rest waits for the next full crawl.
RECHECK_SECONDS = 2 * 3600


@dataclass(slots=True)
class Claimed:
    id: int
    url: str
    is_detail: bool
    data: dict[str, Any]
    record: int | None
    copy: int | None
    validators: dict[str, str] | None
    reason: str | None
    visits: int

    @property
    def failed_before(self) -> bool:
        return self.reason is not None


def new_page(run: Run, key: int, url: str, state: int, data: dict[str, Any], *, is_detail: bool) -> dict[str, Any]:
    return {
        "site_id": run.site_id, "key": key, "url": url, "is_detail": is_detail, "state": int(state), "data": data,
        "found_in": run.id, "asked_in": 0, "record": None, "copy": None, "visits": 0, "missed": 0,
    }  # fmt: skip


def queue_lists(run: Run, recipe: Recipe, cursors: list[Cursor], barren: int = 0) -> None:
    """A request that this run has queued before is passed over. `barren` counts the fruitless pages that led here."""
    rows = []
    for cursor in cursors:
        request = request_for(recipe, cursor)
        clicks = cursor.page if recipe.listing.click else 0
        key = hash64(f"list {request.method} {clean_url(request.url)} {request.body!r} {clicks}")
        data = {"cursor": asdict(cursor), "barren": barren}
        rows.append(new_page(run, key, request.url, State.QUEUED, data, is_detail=False))
    bulk.insert(Page, rows, on_conflict="DO NOTHING")


def seed(run: Run, recipe: Recipe) -> None:
    """Queue the first page of each list, and the known pages that are due another visit."""
    now, pages = timezone.now(), Page.objects.filter(site=run.site)
    due = Q(due_at__lte=now) | Q(state=State.FAILED) if run.full else Q(due_at__lte=now)
    pages.filter(due, state__in=[State.DONE, State.FAILED]).update(state=State.QUEUED)
    if run.full and recipe.fetches_details:
        records = recipe.kind.model.objects.filter(id=OuterRef("record"), closed_at=None)
        current = Exists(records if recipe.kind.closes else records.filter(added_at__gte=now - RECHECK_AGE))
        known = pages.filter(current, state=State.DONE).exclude(url="").order_by("asked_in", "id").values("id")
        delay = run.delay_for(recipe)
        most = min(recipe.max_pages // 2, int(RECHECK_SECONDS / max(delay, 0.001)))
        Page.objects.filter(id__in=known[:most]).update(state=State.QUEUED)
    queue_lists(run, recipe, first_pages(recipe))


def claim(run: Run, lease: int, count: int) -> list[Claimed]:
    """Lists first, then new pages, then known ones. The caller holds the run's row lock."""
    if count <= 0:
        return []
    queued = "WHERE site_id = %s AND state = %s ORDER BY is_detail, asked_in, id LIMIT %s"
    rows = bulk.query(Page, Claimed.__slots__, queued, [run.site_id, int(State.QUEUED), count])
    claimed = [Claimed(**row) for row in rows]
    bulk.update(Page, [{"id": page.id, "state": int(State.CLAIMED), "lease": lease} for page in claimed])
    return claimed


def give_back(site_id: int, lease: int) -> None:
    Page.objects.filter(site_id=site_id, state=State.CLAIMED, lease=lease).update(state=State.QUEUED)


def put_last(run: Run, page: Claimed) -> None:
    """If the page that ended this run was itself at fault, it would otherwise be the first of every later one."""
    Page.objects.filter(id=page.id).update(state=State.QUEUED, asked_in=run.id + 1)


def count_in(run: Run, state: int, most: int) -> int:
    return len(bulk.query(Page, ["id"], "WHERE site_id = %s AND state = %s LIMIT %s", [run.site_id, int(state), most]))


def visited(run: Run, page: Claimed, *, failure: Reason | None = None, pending: bool = False) -> dict[str, Any]:
    """The page's columns after a visit. One that failed, or is waiting for more, is due again."""
    visits = page.visits + 1 if failure or pending else 0
    return {
        "id": page.id,
        "asked_in": run.id,
        "state": int(State.FAILED if failure else State.DONE),
        "reason": failure and failure.value,
        "visits": visits,
        "due_at": _due(visits, at_once=3 if failure else 1) if visits else None,
        "record": page.record,
        "copy": page.copy,
        "validators": page.validators,
    }


def _due(visits: int, at_once: int) -> datetime:
    """At the next crawl for the first few visits, then after 2 hours, 4, 8 and so on, up to three weeks."""
    hours = 0 if visits <= at_once else 2 ** min(visits - at_once, 9)
    return timezone.now() + timedelta(hours=hours)
