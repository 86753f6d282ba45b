"""Starting and ending runs."""

from collections import Counter
from datetime import timedelta

from django.db import connection, transaction
from django.utils import timezone

from crawler import health
from crawler.faults import PASSING, WALLS, Fault, Reason
from crawler.frontier import closing, pages
from crawler.models import Page, Run, Sighting, Site
from crawler.recipe.compiling import compile_recipe
from crawler.recipe.schema import Recipe
from crawler.recipe.table import RecipeError
from records import bulk

# An interrupted run is resumed. After this long its lists are out of date, and a new run takes over its pages.
RESUMABLE = timedelta(minutes=10)
# This many records' pages that cannot be read, with none that can, mean that the recipe no longer fits.
UNREADABLE_PAGES = 10


def start_run(site: Site, *, full: bool = False, delay: float | None = None) -> Run:
    """Queue a run, or give the one that is under way if it does what is asked."""
    with transaction.atomic():
        site = Site.objects.select_for_update().get(id=site.id)
        if active := site.runs.filter(ended_at=None).first():
            is_stale = active.pages and active.active_at < timezone.now() - RESUMABLE
            if not is_stale and active.full >= full and delay in (None, active.delay):
                return active
            full |= active.full
            stop_run(active.id)
        run = Run.objects.create(site=site, full=full, delay=delay)
        try:
            pages.seed(run, compile_recipe(site.data))
        except RecipeError as error:
            fail_run(run.id, Fault(Reason.RECIPE, str(error)))
            run.refresh_from_db()
    return run


def lock_run(run_id: int) -> Run | None:
    """The run with its site, both locked until the transaction ends. None if it has ended."""
    # Always the site first, as start_run and save_site do, so that no two transactions wait for each other.
    lock = "FOR UPDATE" if connection.features.has_select_for_update else ""
    site = bulk.get(Site, f"WHERE id = (SELECT site_id FROM crawler_run WHERE id = %s) {lock}", [run_id])
    run = bulk.get(Run, "WHERE id = %s AND ended_at IS NULL", [run_id])
    if not (site and run):
        return None
    run.site = site
    return run


def stop_run(run_id: int) -> None:
    """Its workers notice within seconds, and store nothing more."""
    with transaction.atomic():
        if run := lock_run(run_id):
            _end(run, Run.Outcome.STOPPED)


def fail_run(run_id: int, fault: Fault) -> None:
    with transaction.atomic():
        if run := lock_run(run_id):
            abort(run, fault)


def abort(run: Run, fault: Fault, url: str = "") -> None:
    run.reason = ""
    run.note(fault, url)
    _end(run, Run.Outcome(health.health_for(run.reason)))


def finish(run: Run, recipe: Recipe, *, out_of_budget: bool = False) -> None:
    """End a locked run that has nothing left to fetch, or may fetch no more."""
    if not out_of_budget:
        _check_lists(run, recipe)
    _check_pages(run)
    if run.reason:
        _end(run, Run.Outcome(health.health_for(run.reason)))
        return
    if not out_of_budget:
        if recipe.kind.closes and not _walls(run):
            run.closed = closing.close_gone(run, recipe)
        if run.full or not run.site.complete_run:
            run.site.full_at = timezone.now()
        run.site.complete_run = run.id
    if out_of_budget or run.counted("lists", "too deep"):
        budget = f"max_pages = {recipe.max_pages}" if out_of_budget else f"max_depth = {recipe.max_depth}"
        run.note(Fault(Reason.BUDGET, budget))
    _end(run, Run.Outcome.LIMITED if run.reason else Run.Outcome.COMPLETE)


def retry_failures(run: Run) -> Run:
    """Queue the records' pages that this run could not read, in a run of their site."""
    with transaction.atomic():
        following = start_run(run.site)
        failed = Page.objects.filter(site=run.site, state=Page.State.FAILED, url__in=run.failures.values("url"))
        failed.update(state=Page.State.QUEUED)
    return following


def _check_lists(run: Run, recipe: Recipe) -> None:
    """One keyword may well find nothing, but a start address that gives no row at all is not being read."""
    for number, url in enumerate(recipe.start):
        if run.counted("starts with rows", number):
            continue
        unusable = [reason for reason in (Reason.NO_LINK, Reason.NO_TITLE) if run.counted("skipped", reason)]
        if item := recipe.listing.item:
            run.note(Fault(unusable[0] if unusable else Reason.NO_ROWS, f'list.item = "{item.source}"'), url)
        elif patterns := recipe.follow_detail:
            run.note(Fault(Reason.NO_ROWS, f"follow.detail = {' '.join(each.source for each in patterns)}"), url)
        else:
            run.note(Fault(Reason.NO_LIST), url)


def _check_pages(run: Run) -> None:
    """Single pages may fail. When most do, it is the site that could not be read."""
    read, walls = run.counted("records", "read"), _walls(run)
    lasting = Counter({name: n for name, n in run.tallies.get("first failures", {}).items() if name not in PASSING})
    # One thread that only members may read, or one page that is refused, is no block.
    is_blocked = walls.total() >= max(read, 1 if walls[Reason.CAPTCHA] or not run.site.complete_run else 2)
    if commonest := walls if is_blocked else lasting if not read and lasting.total() >= UNREADABLE_PAGES else None:
        example = run.failures.filter(reason=commonest.most_common()[0][0]).first()
        assert example
        run.note(Fault(Reason(example.reason), example.detail), example.url)


def _walls(run: Run) -> Counter[str]:
    return +Counter({reason.value: run.counted("first failures", reason) for reason in WALLS})


def _end(run: Run, outcome: Run.Outcome) -> None:
    run.outcome, run.ended_at, run.robots, run.has_room = outcome, timezone.now(), {}, False
    run.save()
    closing.forgive_sighted(run)
    health.assess(run)
    run.site.save()
    run.leases.all().delete()
    Sighting.objects.filter(run=run).delete()
    own = Page.objects.filter(site=run.site)
    own.filter(state__in=list(Page.State), is_detail=False).delete()
    # They go behind the others, in case one of them is what ended this run.
    own.filter(state=Page.State.CLAIMED).update(state=Page.State.QUEUED, asked_in=run.id)
