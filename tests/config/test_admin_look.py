import pytest

from crawler.models import Run
from tests.support.accessibility import faults_of
from tests.support.boards import Board, crawl

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]


@pytest.mark.parametrize(("width", "scheme", "language"), [(1440, "light", "en"), (390, "dark", "zh-hans")])
def test_the_admin_s_own_pages_fit_and_axe_finds_nothing_serious(
    page, live_server, admin_client, web, width, scheme, language
):
    crawl(Board(web, count=3).recipe())
    run = Run.objects.get()
    cookies = {"sessionid": admin_client.session.session_key, "django_language": language}
    page.context.add_cookies([{"name": name, "value": cookies[name], "url": live_server.url} for name in cookies])
    page.set_viewport_size({"width": width, "height": 900})
    page.emulate_media(color_scheme=scheme)
    paths = [
        "", "status/", "crawler/site/", f"crawler/site/{run.site_id}/change/", "crawler/site/discover/",
        "crawler/site/import/", f"crawler/run/{run.id}/change/", "crawler/proxy/paste/", "records/upload/add/",
        "jobs/job/", "jobs/job/?q=engineer&source=board",
    ]  # fmt: skip
    faults = []
    for path in paths:
        assert page.goto(f"{live_server.url}/admin/{path}").ok
        assert page.locator(f"html[lang={language}] #user-tools").count(), path
        faults += faults_of(page)
    assert not faults
    assert page.locator("#searchbar").bounding_box()["width"] > 150
