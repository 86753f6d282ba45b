"""Closes the records that a complete run shows to be gone."""

from django.db.models import Exists, F, OuterRef, Q
from django.utils import timezone

from crawler.faults import Reason
from crawler.frontier.pages import State
from crawler.models import Page, Run, Sighting
from crawler.recipe.schema import Recipe
from records.lifecycle import set_closed

MISSES_TO_CLOSE = 2


def forgive_sighted(run: Run) -> None:
    """Any run that finds a record in the lists, however it ends, shows that the record is still there."""
    Page.objects.filter(_sighted(run), site=run.site, missed__gt=0).update(missed=0)


def close_gone(run: Run, recipe: Recipe) -> int:
    """It waits for the run's end, since a site in trouble may answer 404 to everything."""
    pages = Page.objects.filter(site=run.site, record__isnull=False, state__in=[State.DONE, State.FAILED])
    gone = Q(state=State.FAILED, reason=Reason.GONE)
    if recipe.exhaustive and run.full and not run.counted("lists", "cut"):
        pages.exclude(_sighted(run)).update(missed=F("missed") + 1)
        gone |= Q(missed__gte=MISSES_TO_CLOSE)
    closing = pages.filter(gone)
    count = set_closed(recipe.kind, list(filter(None, closing.values_list("record", flat=True))), timezone.now())
    closing.update(state=State.CLOSED, missed=0)
    return count


def _sighted(run: Run) -> Exists:
    return Exists(Sighting.objects.filter(run=run, key=OuterRef("key")))
