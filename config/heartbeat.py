"""Each worker notes in the database that it is alive, for the status page. Asking the workers would take seconds."""

from contextlib import suppress
from datetime import timedelta
from typing import Any

from celery import bootsteps
from django.conf import settings
from django.db import Error, connection
from django.utils import timezone

lazy from config.models import Heartbeat

EVERY = 10
SILENT = timedelta(seconds=4 * EVERY)
KEPT = timedelta(hours=1)


class Heartbeats(bootsteps.StartStopStep):
    """A step of the consumer, which starts anew after losing the broker. Celery drops all timers then."""

    requires = ("celery.worker.consumer.tasks:Tasks",)
    _taken: int | None = None
    _timer: Any = None

    def start(self, consumer: Any) -> None:
        self._beat(consumer.controller)
        self._timer = consumer.timer.call_repeatedly(EVERY, self._beat, (consumer.controller,))

    def stop(self, consumer: Any) -> None:
        if self._timer:
            self._timer.cancel()

    def shutdown(self, consumer: Any) -> None:
        self.stop(consumer)
        with suppress(Error):
            Heartbeat.objects.filter(name=consumer.hostname).delete()

    def _beat(self, worker: Any) -> None:
        now, taken = timezone.now(), worker.state.all_total_count[0]
        if taken != self._taken:
            self._taken, self._served_at = taken, now
        tasks = sorted(request.name for request in list(worker.state.active_requests))
        with suppress(Error):
            Heartbeat(worker.hostname, worker.concurrency, tasks, settings.TIME_ZONE, now, self._served_at).save()
            Heartbeat.objects.filter(seen_at__lt=now - KEPT).delete()
        # This process forks whenever it replaces a child.
        connection.close()
