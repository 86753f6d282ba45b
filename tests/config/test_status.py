from datetime import timedelta

from django.utils import timezone

from config.models import Heartbeat
from crawler.runs import start_run
from crawler.sites import save_site
from records.models import Outbox
from tests.support.boards import Board
from tests.support.installation import free_port


def ago(seconds):
    return timezone.now() - timedelta(seconds=seconds)


def test_only_staff_see_it_even_when_reading_is_public(client, django_user_model, settings):
    settings.PUBLIC = True
    assert client.get("/admin/status/").status_code == 302
    client.force_login(django_user_model.objects.create_user("reader"))
    assert client.get("/admin/status/").status_code == 302


def test_the_admin_links_to_it(admin_client):
    assert 'href="/admin/status/"' in admin_client.get("/admin/").text


def test_it_tells_dead_workers_from_a_dead_beat(admin_client):
    def page(seen, served):
        Heartbeat("one@host", 2, [], "UTC", ago(seen), ago(served)).save()
        return admin_client.get("/admin/status/").text

    assert "Everything is working" in page(seen=0, served=0)
    assert "Celery beat" in page(seen=0, served=300)
    assert all(words in page(seen=300, served=300) for words in ("No worker is running", "Not responding"))


def test_it_shows_how_long_work_has_waited_and_that_the_engine_is_away(admin_client, web, settings):
    run = start_run(save_site(Board(web).recipe()))
    run.active_at = ago(7200)
    run.save()
    Outbox.objects.create(kind="job", group=1, marked_at=ago(3600))
    settings.ELASTICSEARCH_URL = f"http://me:hidden-word@127.0.0.1:{free_port()}"
    page = admin_client.get("/admin/status/")
    assert [queue.count for queue in page.context["queues"]] == [1, 0, 0, 0, 1]
    assert all(words in page.text for words in ("2:00:", "1:00:", "minutes behind", "does not answer"))
    assert "hidden-word" not in page.text
