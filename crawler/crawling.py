"""Crawls sites while a person waits, and tells them how it went."""

from collections.abc import Iterator

from tqdm import tqdm

from crawler.models import Run, Site
from crawler.workers import processes
from records import outbox
from records.command import terminal_safe

LISTED_FAILURES = 50


def crawl_now(runs: list[Run]) -> None:
    """Returns once every run has ended, whoever did the work."""
    own = Run.objects.filter(id__in=[run.id for run in runs])
    with tqdm(unit=" pages", disable=None, leave=False) as bar:

        def have_ended(is_idle: bool) -> bool:
            states = list(own.values_list("pages", "new", "ended_at"))
            bar.set_postfix_str(f"{sum(new for _, new, _ in states)} new", refresh=False)
            bar.update(sum(pages for pages, _, _ in states) - bar.n)
            return is_idle and all(ended for _, _, ended in states)

        processes.crawl([run.id for run in runs], have_ended)
    outbox.drain()
    for run in runs:
        run.refresh_from_db()


def summarise(runs: list[Run]) -> str:
    return "\n".join(terminal_safe(line) for run in runs for line in _summary(run))


def _summary(run: Run) -> Iterator[str]:
    seconds = ((run.ended_at or run.active_at) - run.started_at).total_seconds()
    closed = f", {run.closed:,} closed" if run.closed else ""
    yield (
        f"{run.site.name}: {run.outcome}. {run.pages:,} pages in {seconds:.1f} s: {run.new:,} new "
        f"({run.folded:,} of them copies), {run.updated:,} updated{closed}, {run.failed:,} failed."
    )
    for failure in run.failures.order_by("id")[:LISTED_FAILURES]:
        yield f"  {failure}"
    if run.failed > LISTED_FAILURES:
        yield f"  The run's page in the admin lists the other {run.failed - LISTED_FAILURES:,}."
    if run.problem:
        yield f"  {run.problem}"
    elif run.site.health in Site.TROUBLED:
        yield f"  The site looks {run.site.health}. {run.site.problem}"
