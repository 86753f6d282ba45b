"""Takes in a list page: queues the records that it shows, and decides whether the list goes on."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from crawler.extract.listing import Listing
from crawler.extract.paging import Cursor
from crawler.extract.rows import Row
from crawler.frontier.pages import State, new_page, queue_lists
from crawler.models import Page, Run, Sighting
from crawler.recipe.schema import Recipe
from records import bulk
from records.drafts import Draft
from records.hashing import hash64

# Link patterns can match pages without end, as in a calendar. These limit the pages that show no further record:
# in a row along one path of links, and in all.
MAX_BARREN_PATH = 10
MAX_BARREN = 2000


@dataclass(slots=True)
class Entry:
    """A row of a list. It has a draft if the row is all that there is to read."""

    key: int
    row: Row
    draft: Draft | None = None


@dataclass(frozen=True)
class Yield:
    # Whether it showed a record that this list had not shown yet, and one that no complete run had found.
    unseen: bool
    new: bool


def row_data(row: Row) -> dict[str, Any]:
    return {name: value for name in ("fields", "extra", "fallback") if (value := getattr(row, name))}


def take_entries(run: Run, cursor: Cursor, entries: list[Entry], ids: Mapping[int, int], copy: int | None) -> Yield:
    """`ids` has the records just stored from the entries' drafts, and `copy` the page that they were read from."""
    by_key = {entry.key: entry for entry in entries}
    chain = hash64(f"{cursor.start} {cursor.keyword}")
    known: dict[int, Any] = {}
    seen: set[int] = set()
    for keys in bulk.chunks(by_key):
        listed = f'WHERE site_id = %s AND "key" IN ({bulk.places(keys)})'
        pages = bulk.query(Page, ("id", "key", "state", "found_in", "data", "copy"), listed, [run.site_id, *keys])
        known |= {page["key"]: page for page in pages}
        if known:
            seen.update(Sighting.objects.filter(run=run, key__in=keys, chain=chain).values_list("key", flat=True))
    bulk.insert(Sighting, [{"run_id": run.id, "key": key, "chain": chain} for key in by_key.keys() - seen])

    added, stored, requeued = [], [], []
    for key, entry in by_key.items():
        page, data = known.get(key), row_data(entry.row)
        if entry.draft:
            columns = {
                "state": int(State.DONE),
                "record": ids[entry.draft.key],
                "copy": copy or (page and page["copy"]),
            }
            if not page:
                added.append(new_page(run, key, entry.row.link or "", State.DONE, {}, is_detail=True) | columns)
            elif copy or page["state"] != State.DONE:
                stored.append({"id": page["id"], **columns})
        elif not page:
            state = State.QUEUED if entry.row.wanted else State.SKIPPED
            added.append(new_page(run, key, entry.row.link or "", state, data, is_detail=True))
        elif entry.row.wanted and key not in seen:
            comes_back = page["state"] in (State.SKIPPED, State.CLOSED)
            if comes_back or (page["state"] == State.QUEUED and page["data"] != data):
                requeued.append({"id": page["id"], "state": int(State.QUEUED), "data": data, "validators": None})
    bulk.insert(Page, added)
    bulk.update(Page, stored)
    bulk.update(Page, requeued)
    is_new = bool(added) or any(page["found_in"] > run.site.complete_run for page in known.values())
    return Yield(unseen=len(seen) < len(by_key), new=is_new)


def go_on(run: Run, recipe: Recipe, cursor: Cursor, listing: Listing, found: Yield, barren: int) -> None:
    """Queue the list pages that this one leads to."""
    worthwhile = found.new or run.full or not run.site.complete_run
    following = [listing.following] if listing.following and found.unseen and worthwhile else []
    # A start page or a sitemap index leads to whole lists, which may have news although it shows none.
    branches = listing.branches if worthwhile or cursor.page == 1 or not listing.rows else []
    barren = 0 if found.unseen else barren + 1
    if barren and branches and (barren > MAX_BARREN_PATH or run.count("lists", "barren") > MAX_BARREN):
        run.count("lists", "cut")
    elif (following or branches) and cursor.page >= recipe.max_depth:
        run.count("lists", "cut")
        run.count("lists", "too deep")
    else:
        queue_lists(run, recipe, following + branches, barren)
