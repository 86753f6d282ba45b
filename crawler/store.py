"""Stores a batch of read pages: their records, their copies, the links they held, and the run's counts."""

from typing import Any

from crawler import archive
from crawler.faults import WALLS, Fault, Reason
from crawler.frontier import lists, pages
from crawler.models import Failure, Page, Run
from crawler.recipe.schema import Recipe
from crawler.workers.reader import Result
from records import bulk
from records.drafts import Draft
from records.lifecycle import set_closed
from records.store import Stored, store

_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


def store_results(run: Run, recipe: Recipe, results: list[Result]) -> None:
    """Within the caller's transaction, which holds the run's row lock and saves the run."""
    read = [result for result in results if result.draft]
    stored = _store_drafts(run, recipe, [result.draft for result in read if result.draft])
    copies = archive.keep(run.site_id, [(r.errand.reply, r.packed, r.read_at) for r in read], is_detail=True)
    visits = [_record_visit(run, recipe, result, stored, copy) for result, copy in zip(read, copies, strict=True)]
    failures = []
    for result in results:
        page, fault = result.errand.page, result.fault
        for reason in result.errand.retried:
            run.count("retried", reason)
        if result.list_page:
            _take_list(run, recipe, result)
            visits.append(pages.visited(run, page))
        elif fault and not result.draft:
            visits.append(pages.visited(run, page, failure=fault.reason))
            if _counts_as_failure(run, result, fault):
                failures.append(
                    {"run_id": run.id, "url": page.url, "reason": fault.reason.value, "detail": fault.detail}
                )
        elif not result.draft:
            run.count("records", "read")
            visits.append(pages.visited(run, page))
    bulk.update(Page, visits)
    bulk.insert(Failure, failures)
    run.pages += len(results)
    run.failed += len(failures)


def _store_drafts(run: Run, recipe: Recipe, drafts: list[Draft]) -> Stored:
    if not drafts:
        return Stored()
    kind = recipe.kind
    stored = store(kind, drafts)
    if kind.closes and stored.new < len(stored.ids):
        set_closed(kind, stored.ids.values(), None)
    run.new += stored.new
    run.updated += stored.updated
    run.folded += stored.folded
    run.count("records", "read", len(drafts))
    run.count("records", "drafted", len(drafts))
    for name in kind.fields:
        run.count("filled", name, sum(name in draft.raw for draft in drafts))
    return stored


def _record_visit(run: Run, recipe: Recipe, result: Result, stored: Stored, copy: int | None) -> dict[str, Any]:
    assert result.draft
    page, reply = result.errand.page, result.errand.reply
    if result.fault:
        run.count("row only", result.fault.reason)
    pending = reply is not None and recipe.kind.is_pending(result.draft.values)
    # A page that waits for more is always read whole: a 304 would not say whether it is still waiting.
    headers = reply.headers if reply and not pending else {}
    validators = {ask: headers[name] for name, ask in _VALIDATORS.items() if name in headers}
    found = {"record": stored.ids[result.draft.key], "copy": copy, "validators": validators or None}
    return pages.visited(run, page, pending=pending) | found


def _take_list(run: Run, recipe: Recipe, result: Result) -> None:
    page, cursor = result.list_page, result.errand.cursor
    assert page and cursor
    stored = _store_drafts(run, recipe, result.drafts)
    packed = result.packed if stored.new or stored.updated else None
    (copy,) = archive.keep(run.site_id, [(result.errand.reply, packed, result.read_at)], is_detail=False)
    found = lists.take_entries(run, cursor, page.entries, stored.ids, copy)
    lists.go_on(run, recipe, cursor, page.listing, found, result.errand.page.data["barren"])
    if page.entries:
        run.count("starts with rows", cursor.start)
    elif cursor.url and recipe.listing.next and not page.listing.following:
        # A link to more led to nothing like a list, so the rows that were missed may well be open.
        run.count("lists", "cut")
    for reason in [*page.unusable, *(Reason.UNWANTED for entry in page.entries if not entry.row.wanted)]:
        run.count("skipped", reason)


def _counts_as_failure(run: Run, result: Result, fault: Fault) -> bool:
    """Also draws the conclusions for the run."""
    page, cursor = result.errand.page, result.errand.cursor
    if cursor is None:
        # A stored job whose page is gone has merely closed, and an old failure was reported when it was new.
        has_closed = fault.reason in (Reason.GONE, Reason.NO_FIELDS) and page.record
        if not has_closed and (not page.failed_before or (fault.reason in WALLS and run.site.health == "blocked")):
            run.count("first failures", fault.reason)
        return True
    is_past_the_end = fault.reason == Reason.GONE and cursor.page > 1
    if is_past_the_end and not cursor.url:
        return False
    run.count("lists", "cut")
    # Such a link would fail in every run, and the lists have still been read as far as they can be.
    leads_nowhere = cursor.url and fault.reason in (Reason.ROBOTS, Reason.OFF_SITE)
    if not (is_past_the_end or leads_nowhere):
        run.note(fault, page.url)
    return True
