import pytest
from django_celery_beat.models import IntervalSchedule, PeriodicTask

from config import beat
from config.celery import app

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def empty_queue():
    app.loader.import_default_modules()
    yield
    app.control.purge()


def test_an_entry_for_a_task_that_no_longer_exists_is_dropped():
    hourly = IntervalSchedule.objects.create(every=1, period="hours")
    PeriodicTask.objects.create(name="old", task="crawler.tasks.gone", interval=hourly)
    PeriodicTask.objects.create(name="the admin's own", task="crawler.tasks.prune", interval=hourly)
    assert set(beat.Scheduler(app).schedule) == {*app.conf.beat_schedule, "the admin's own"}


def test_messages_do_not_pile_up_while_no_worker_runs(monkeypatch):
    monkeypatch.setattr(beat, "MOST_WAITING", 5)
    scheduler = beat.Scheduler(app)
    for _ in range(20):
        scheduler.apply_entry(scheduler.schedule["crawler.tasks.tick"])
    assert app.control.purge() == 5
