"""The database says what is to be done. These messages are hints, so one that is lost or repeated changes nothing."""

import threading
import time
from datetime import timedelta

from celery import shared_task
from django.conf import settings

from crawler import health, proxies, pruning, schedule
from crawler.models import QueuedPages, Run
from crawler.saved import queued, uploaded
from crawler.workers import leases, processes
from crawler.workers.worker import Worker
from records.periodic import periodic

# Short, since the other tasks wait while every worker crawls.
TURN_SECONDS = 60
_crawling_here = threading.Lock()


@periodic(timedelta(seconds=1))
def tick() -> None:
    schedule.start_due_runs()
    leases.free_abandoned()
    for _ in Run.objects.filter(ended_at=None, has_room=True).values("id")[:4]:
        crawl.apply_async(expires=TURN_SECONDS)
    # Threads of one process would only take turns.
    for _ in QueuedPages.objects.exclude(batch=None).values("id")[: 4 if settings.HAS_BROKER else 1]:
        read_saved_pages.apply_async(expires=TURN_SECONDS)


@shared_task
def crawl() -> None:
    if settings.HAS_BROKER:
        ends = time.monotonic() + TURN_SECONDS
        Worker().work(lambda is_idle: is_idle or time.monotonic() > ends)
    elif _crawling_here.acquire(blocking=False):
        # With no broker this is the only worker, so it uses every core, in processes that end with the work.
        try:
            processes.start_worker(None, leads=True).join()
        finally:
            _crawling_here.release()


@shared_task
def read_saved_pages() -> None:
    # The tick sends another within a second, so a short turn loses nothing, and leaves the database free between.
    ends = time.monotonic() + (5 if settings.HAS_BROKER else 0.5)
    while queued.read_next() and time.monotonic() < ends:
        pass


@periodic(timedelta(seconds=1))
def import_uploaded_pages() -> None:
    uploaded.work()


@periodic(timedelta(seconds=30))
def alert_admins() -> None:
    health.alert_admins()


@periodic(proxies.BENCH_TIME)
def check_proxies() -> None:
    proxies.check_benched()


@periodic(timedelta(hours=6))
def prune() -> None:
    pruning.prune()
