"""Reads replies in a thread that can be left behind, since nothing interrupts a selector that never returns."""

import logging
import queue
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from django.utils import timezone

from crawler.archive import pack
from crawler.extract import selectors
from crawler.extract.rows import Row
from crawler.faults import Fault, Reason
from crawler.fetch.fetchers import Errand
from crawler.reading import ListPage, draft_of, read_list_page, read_record_page
from crawler.recipe.schema import Recipe
from records.drafts import Draft

logger = logging.getLogger(__name__)

SECONDS_A_PAGE = 20.0
SECONDS_A_MEGABYTE = 4.0


@dataclass(slots=True)
class Result:
    """With neither a fault, a list page nor a draft, the page has not changed."""

    errand: Errand
    read_at: datetime
    fault: Fault | None = None
    list_page: ListPage | None = None
    row: Row | None = None
    draft: Draft | None = None
    # The page for the archive.
    packed: bytes | None = None

    @property
    def drafts(self) -> list[Draft]:
        found = [entry.draft for entry in self.list_page.entries] if self.list_page else [self.draft]
        return [draft for draft in found if draft]


Batch = list[tuple[Recipe, Errand]]


class Reader:
    def __init__(self) -> None:
        self._start()

    def _start(self) -> None:
        self._batches: queue.SimpleQueue[tuple[Batch, list[Result], threading.Event] | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=_work, args=[self._batches], name="reader", daemon=True)
        self._thread.start()

    def read(self, batch: Batch) -> list[Result]:
        """A result for each errand, up to the first that takes too long, which gets a fault."""
        results: list[Result] = []
        done = threading.Event()
        self._batches.put((batch, results, done))
        count, since = 0, time.monotonic()
        while not done.wait(0.25):
            if count != len(results):
                count, since = len(results), time.monotonic()
            elif count < len(batch) and time.monotonic() - since > _allowance(batch[count][1]):
                fault = Fault(Reason.SLOW, selectors.running.get(self._thread.ident or 0, ""))
                self.close()
                self._start()
                return [*_finish(batch, results[:count]), Result(batch[count][1], timezone.localtime(), fault)]
        return _finish(batch, results)

    def close(self) -> None:
        self._batches.put(None)


def _allowance(errand: Errand) -> float:
    return SECONDS_A_PAGE + SECONDS_A_MEGABYTE * (len(errand.reply.body) / 2**20 if errand.reply else 0)


def _work(batches: queue.SimpleQueue[tuple[Batch, list[Result], threading.Event] | None]) -> None:
    while taken := batches.get():
        batch, results, done = taken
        now = timezone.localtime()
        for recipe, errand in batch:
            result = Result(errand, now, errand.fault)
            _attempt(_extract, recipe, result)
            results.append(result)
            if result.fault and result.fault.reason == Reason.SLOW:
                break
        done.set()


def _attempt(step: Callable[[Recipe, Result], None], recipe: Recipe, result: Result) -> None:
    try:
        step(recipe, result)
    except Fault as fault:
        result.fault = fault
    except selectors.SelectorError as error:
        result.fault = Fault(Reason.SELECTOR, str(error))
    except TimeoutError as error:
        result.fault = Fault(Reason.SLOW, str(error))
    except Exception as error:
        logger.exception("Reading %s failed", result.errand.page.url)
        result.fault = Fault(Reason.ERROR, repr(error))


def _extract(recipe: Recipe, result: Result) -> None:
    errand, page, reply = result.errand, result.errand.page, result.errand.reply
    if reply and errand.cursor:
        result.list_page = read_list_page(recipe, reply, errand.cursor, result.read_at)
    elif reply and not (reply.status == 304 and page.validators):
        result.row = read_record_page(recipe, reply, Row(page.url, **page.data), again=bool(page.record))
    elif errand.fault and errand.fault.reason in (Reason.OFF_SITE, Reason.ROBOTS) and page.is_detail:
        # The page may not be fetched, but the reader should still hear of what the list said.
        row = Row(page.url, **page.data)
        if "title" in row.fields | row.fallback:
            result.row = row


def _draft(recipe: Recipe, result: Result) -> None:
    if result.row:
        result.draft = draft_of(recipe, result.row, result.read_at)


def _finish(batch: Batch, results: list[Result]) -> list[Result]:
    """The steps that cannot hang."""
    for (recipe, _), result in zip(batch, results, strict=False):
        _attempt(_draft, recipe, result)
    for result in results:
        if reply := result.errand.reply:
            result.packed, reply.body = pack(reply.body) if result.drafts else None, b""
    return results
