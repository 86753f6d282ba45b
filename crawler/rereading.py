"""Reads pages that were fetched earlier: those in the archive, and files."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import lru_cache

from django.utils import timezone

from crawler.archive import Kept, kept_pages
from crawler.extract.paging import Cursor
from crawler.extract.rows import Row
from crawler.extract.selectors import SelectorError
from crawler.faults import Fault, Reason
from crawler.models import Site
from crawler.reading import draft_of, read_list_page, read_record_page
from crawler.recipe.compiling import compile_recipe
from crawler.recipe.files import from_toml
from crawler.recipe.schema import Recipe
from crawler.recipe.table import RecipeError
from records import bulk
from records.drafts import Draft, add_sketches
from records.errors import UserError
from records.kinds import Kind
from records.parallel import parallel_map
from records.store import store

BATCH = 100


@dataclass
class Batch:
    """Everything that another process needs in order to read these pages."""

    recipe: str
    source: str
    pages: list[Kept]
    # The name of each page that could not be read, and why.
    problems: list[tuple[str, str]] = field(default_factory=list)


@dataclass
class Read:
    drafts: list[Draft]
    problems: list[tuple[str, str]]


def read_batch(batch: Batch) -> Read:
    recipe, read = _compiled(batch.recipe, batch.source), Read([], batch.problems)
    rows: list[tuple[Kept, Row]] = []
    for page in batch.pages:
        try:
            if page.is_detail:
                rows.append((page, read_record_page(recipe, page.reply, Row(page.listed_url, **page.listed))))
            else:
                read.drafts += _read_list(recipe, page)
        except (Fault, SelectorError) as error:
            read.problems.append((page.name, str(error)))
        except TimeoutError as error:
            raise Fault(Reason.SLOW, str(error)) from None
    for page, row in rows:
        try:
            read.drafts.append(draft_of(recipe, row, _local(page.fetched_at)))
        except Fault as fault:
            read.problems.append((page.name, str(fault)))
    add_sketches(recipe.kind, read.drafts)
    return read


@lru_cache(maxsize=8)
def _compiled(toml: str, source: str) -> Recipe:
    return replace(compile_recipe(from_toml(toml)), name=source)


def _read_list(recipe: Recipe, page: Kept) -> list[Draft]:
    entries = read_list_page(recipe, page.reply, Cursor(0), _local(page.fetched_at)).entries
    if not entries:
        raise Fault(Reason.NO_ROWS)
    return [entry.draft for entry in entries if entry.draft]


def _local(moment: datetime) -> datetime:
    return moment.astimezone(timezone.get_default_timezone())


def extract_again(kind: Kind) -> None:
    """Apply each site's recipe, as it now stands, to its archived pages. It adds no record and fetches nothing."""
    for site in Site.objects.filter(kind=kind.name):
        try:
            compile_recipe(site.data)
        except RecipeError as error:
            raise UserError(f"The recipe of {site.name} is not valid. {error}") from None
        batches = (Batch(site.recipe, site.name, pages) for pages in bulk.chunks(kept_pages(site), BATCH))
        for read in parallel_map(read_batch, batches):
            stored = {key for (key,) in bulk.select(kind.model, ("key",), "key", [each.key for each in read.drafts])}
            store(kind, [draft for draft in read.drafts if draft.key in stored], replace=True)
