"""Starts the runs that are due."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from crawler.models import Site
from crawler.runs import start_run
from crawler.sites import next_run

# Not every list is sorted by date, and only a full crawl notices edits and closed jobs.
FULL_EVERY = timedelta(days=7)
FULL_EVERY_IF_EXHAUSTIVE = timedelta(hours=23)


def start_due_runs() -> None:
    """However many times a site was missed while the machine slept, it is crawled once."""
    now = timezone.now()
    for site in Site.objects.filter(enabled=True, next_run_at__lte=now):
        with transaction.atomic():
            unclaimed = Site.objects.filter(id=site.id, next_run_at=site.next_run_at)
            if unclaimed.update(next_run_at=next_run(site.schedule)):
                every = FULL_EVERY_IF_EXHAUSTIVE if site.data.get("exhaustive") else FULL_EVERY
                is_idle = not site.runs.filter(ended_at=None).exists()
                start_run(site, full=is_idle and site.full_at is not None and site.full_at <= now - every)
