"""Tasks that beat fires at a fixed interval."""

from collections.abc import Callable
from datetime import timedelta

from celery import Task, current_app, shared_task


def periodic(every: timedelta) -> Callable[[Callable[[], None]], Task]:
    """Make a function in an app's `tasks.py` a scheduled task. It must be safe to skip, repeat or overlap."""

    def register(function: Callable[[], None]) -> Task:
        name = f"{function.__module__}.{function.__name__}"
        # Expiry keeps messages from piling up while the workers are busy or down.
        options = {"expire_seconds": int(10 * every.total_seconds())}
        current_app.conf.beat_schedule[name] = {"task": name, "schedule": every, "options": options}
        return shared_task(function, name=name)

    return register
