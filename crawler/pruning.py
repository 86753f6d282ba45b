"""Deletes old runs and archived pages. Records are never pruned."""

from datetime import timedelta

from django.db.models import Max
from django.utils import timezone

from crawler.models import Copy, Failure, Host, Page, Run, Site
from records import bulk

# The dashboards read a source's outages from its runs, so those outlive their lists of failed addresses.
RUN_AGE = timedelta(days=730)
FAILURE_AGE = timedelta(days=30)
COPY_AGE = timedelta(days=180)


def prune() -> None:
    now = timezone.now()
    Failure.objects.filter(run__ended_at__lt=now - FAILURE_AGE).delete()
    latest = Run.objects.values("site").annotate(last=Max("id")).values("last")
    Run.objects.filter(ended_at__lt=now - RUN_AGE).exclude(id__in=latest).delete()
    Host.objects.filter(next_at__lt=now).delete()
    for site in Site.objects.all():
        # Read before the pages are, so that a copy which a crawl adds meanwhile is not taken for unused.
        copies = dict(Copy.objects.filter(site=site).values_list("id", "fetched_at"))
        used = set(Page.objects.filter(site=site).values_list("copy", flat=True))
        old = (id_ for id_, fetched_at in copies.items() if id_ not in used or fetched_at < now - COPY_AGE)
        for ids in bulk.chunks(old):
            Copy.objects.filter(id__in=ids).delete()
