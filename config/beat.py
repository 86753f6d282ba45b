"""Celery beat's scheduler."""

import logging
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import Error
from django.utils import timezone
from django_celery_beat.models import PeriodicTask
from django_celery_beat.schedulers import DatabaseScheduler, ModelEntry
from kombu.exceptions import ChannelError

from config.starting import start_up

# Some minutes' worth. Messages that expire stay in the broker until a worker takes them.
MOST_WAITING = 1000

log = logging.getLogger(__name__)


class Entry(ModelEntry):
    def is_due(self) -> Any:
        # After the clock is put back, nothing would run until it had caught up.
        if self.last_run_at > timezone.now():  # type: ignore[has-type]
            self.last_run_at = timezone.now() - timedelta(days=365)
        return super().is_due()


class Scheduler(DatabaseScheduler):
    Entry = Entry
    _is_sending = True

    def setup_schedule(self) -> None:
        # With no broker, `serve` has seen to it.
        if settings.HAS_BROKER:
            start_up(uses_index=False)
        # Those that an older version scheduled would be sent for ever, and refused by every worker.
        PeriodicTask.objects.exclude(name__in=list(self.app.conf.beat_schedule)).delete()
        super().setup_schedule()
        # Until its first run, a task's wait would begin anew at each start, and a laptop might never get to the end.
        PeriodicTask.objects.filter(last_run_at=None).update(last_run_at=timezone.now())

    def all_as_schedule(self) -> dict[str, Any]:
        """It is read again every few minutes, and the database may be restarting just then."""
        try:
            return super().all_as_schedule()
        except Error:
            if self._schedule is None:
                raise
            return self._schedule

    def apply_entry(self, entry: Any, producer: Any = None) -> None:
        try:
            if self._waiting() < MOST_WAITING:
                self.apply_async(entry, producer=producer, advance=False)
        except Exception as error:
            if self._is_sending:
                log.warning("The broker cannot be used, and work waits until it is back: %s", error)
            self._is_sending = False
        else:
            self._is_sending = True

    def _waiting(self) -> int:
        # On Redis an empty queue does not exist.
        with suppress(ChannelError):
            queue = self.app.conf.task_default_queue
            return self.connection.default_channel.queue_declare(queue, passive=True).message_count
        return 0
