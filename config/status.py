"""The status page: who works, what waits, and how far the index is behind."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.contrib import admin
from django.contrib.admin.views.decorators import staff_member_required
from django.db.models import Count, Min, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from config.checks import engine_problem
from config.heartbeat import SILENT
from config.models import Heartbeat
from crawler.models import QueuedPages, Run
from records.models import Outbox
from records.models.upload import Upload
from records.tables.uploads import UNFINISHED

# Longer than any task's turn.
LATE = timedelta(minutes=3)


@dataclass(frozen=True)
class Queue:
    label: str
    count: int
    since: datetime | None

    @property
    def age(self) -> timedelta:
        return _age(self.since) if self.since else timedelta()


@staff_member_required
@never_cache
def status(request: HttpRequest) -> HttpResponse:
    workers = list(Heartbeat.objects.order_by("name"))
    runs = Run.objects.filter(ended_at=None)
    uploads = Upload.objects.filter(state__in=[Upload.State.NEW, *UNFINISHED])
    index = _queue(_("Changes that search does not show yet"), Outbox.objects.all(), "marked_at")
    context = {
        "title": _("Status"),
        "problems": _problems([worker for worker in workers if _age(worker.seen_at) < SILENT], index),
        "workers": [(worker, _age(worker.seen_at), _age(worker.seen_at) >= SILENT) for worker in workers],
        "queues": [
            _queue(_("Crawls waiting for a worker"), runs.filter(leases=None), "active_at"),
            _queue(_("Crawls under way"), runs.exclude(leases=None), "started_at"),
            _queue(_("Uploads being imported"), uploads, "created_at"),
            _queue(_("Batches of saved pages"), QueuedPages.objects.exclude(batch=None), "queued_at"),
            index,
        ],
        "parts": _parts(),
    }
    return render(request, "admin/status.html", admin.site.each_context(request) | context)


def _age(moment: datetime) -> timedelta:
    return timedelta(seconds=max(0, int((timezone.now() - moment).total_seconds())))


def _queue(label: str, rows: QuerySet[Any], time_field: str) -> Queue:
    return Queue(label, **rows.aggregate(count=Count("*"), since=Min(time_field)))


def _problems(alive: list[Heartbeat], index: Queue) -> list[str]:
    problems = []
    if not alive:
        problems.append(_("No worker is running, so schedules, uploads and digests wait."))
    elif not any(worker.tasks or _age(worker.served_at) < SILENT for worker in alive):
        problems.append(_("The workers have had no message lately. Check that Celery beat and the broker are running."))
    if settings.ELASTICSEARCH_URL and (problem := engine_problem()):
        problems.append(problem)
    if index.age > LATE:
        problems.append(_("The search index is more than three minutes behind."))
    return problems


def _parts() -> dict[str, str]:
    server = "OpenSearch" if settings.SEARCH_IS_OPENSEARCH else "Elasticsearch"
    return {
        _("Database"): "PostgreSQL" if settings.DATABASE_URL else "SQLite",
        _("Broker"): "Redis" if settings.HAS_BROKER else _("Built in"),
        _("Search index"): server if settings.ELASTICSEARCH_URL else _("Built in"),
    }
