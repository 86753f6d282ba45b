from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone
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
    assert set(beat.Scheduler(app).schedule) == set(app.conf.beat_schedule)


def test_messages_do_not_pile_up_while_no_worker_runs(monkeypatch):
    monkeypatch.setattr(beat, "MOST_WAITING", 5)
    scheduler = beat.Scheduler(app)
    for _ in range(20):
        scheduler.apply_entry(scheduler.schedule["crawler.tasks.tick"])
    assert app.control.purge() == 5


def test_a_restart_does_not_put_off_a_task_that_has_never_run():
    beat.Scheduler(app)
    assert len({beat.Scheduler(app).schedule["crawler.tasks.prune"].last_run_at for _ in range(2)}) == 1


def test_tasks_go_on_after_the_clock_is_put_back():
    beat.Scheduler(app)
    PeriodicTask.objects.update(last_run_at=timezone.now() + timedelta(hours=8))
    assert beat.Scheduler(app).schedule["crawler.tasks.tick"].is_due() == (True, 1)


def test_the_hour_that_repeats_in_autumn_does_not_make_every_task_due(gleanery):
    gleanery.env["GLEANERY_TIME_ZONE"] = "Europe/London"
    ran = datetime(2025, 10, 26, 1, 30, tzinfo=UTC)
    script = (
        "import datetime; from celery.schedules import schedule; from config.celery import app;"
        f"ran = ({ran!r}).astimezone(app.timezone); print(schedule(60, nowfun=lambda: ran, app=app).is_due(ran).is_due)"
    )
    assert gleanery.run("shell", "--no-imports", "--command", script).stdout == "False\n"


def test_the_admin_lists_the_schedule_and_offers_no_change_that_a_restart_would_undo(admin_client):
    beat.Scheduler(app)
    page = admin_client.get("/admin/django_celery_beat/periodictask/").text
    assert "crawler.tasks.prune" in page
    assert "action-select" not in page
    assert admin_client.get("/admin/django_celery_beat/periodictask/add/").status_code == 403
