import re

import pytest

from crawler.discover import isolation
from crawler.fetch.pace import Pace
from crawler.models import Run, Site
from crawler.sites import save_site
from tests.crawler.discover.site import board_routes
from tests.support.installation import wait_for

START = "/admin/crawler/site/discover/"


@pytest.fixture
def server(web, monkeypatch):
    monkeypatch.setattr(Pace, "wait_turn", lambda *arguments: None)
    return web.serve(board_routes())


@pytest.fixture
def screen(admin_client, server):
    """Sends the preview's form back as it stands, with these changes."""
    address = admin_client.post(START, {"url": f"{server.origin}/jobs"}).url

    def send(**changes):
        shown = {field.name: field.value() or "" for field in admin_client.get(address).context["form"]}
        return admin_client.post(address, shown | changes, follow=True)

    return send


def test_an_edit_shows_its_effect_and_its_matches_without_another_request(screen, server):
    asked = len(server.log)
    page = screen(**{"list.fields.company": "span", "detail.fields.company": "", "live": "1"}).text
    assert "编号 J1003" in page
    assert re.search(r"count-list.fields.company[^>]*>\s*<span>4 matches", page)
    assert len(server.log) == asked


def test_a_bad_selector_is_named_and_nothing_is_saved(screen):
    assert "li..[" in screen(**{"list.item": "li..[", "save": ""}).context["form"].errors["list.item"][0]
    assert not Site.objects.exists()


def test_a_selector_that_never_ends_is_stopped_and_the_next_preview_works(screen, monkeypatch):
    slow = "//*[count(//*[count(//*[count(//*[count(//*[count(//*)])])])])]"
    monkeypatch.setattr(isolation, "SECONDS", 1.0)
    assert slow in screen(**{"list.item": slow}).context["problems"][0]
    monkeypatch.undo()
    assert "4 records on the first page" in screen().text


def test_a_change_of_kind_reads_the_same_pages_anew(screen):
    assert [line["label"] for line in screen(kind="article").context["fields"]] == ["title", "date published", "body"]


def test_saving_starts_a_crawl_and_never_replaces_another_site(screen, server):
    save_site({"name": "taken", "kind": "job", "start": [server.origin]})
    assert "A site with this name exists" in screen(name="taken", save="").text
    screen(name="校园招聘", new_name="编号", new_example="J1000")
    screen(save="")
    assert "编号" in Run.objects.get().site.data["list"]["extra"]
    assert Run.objects.get().site.name == "校园招聘"


def test_a_broken_site_is_worked_out_afresh_without_showing_or_losing_its_secrets(admin_client, server):
    rules = {"item": "div.gone", "link": "a"}
    site = save_site(
        {"name": "b", "kind": "job", "start": [f"{server.origin}/jobs"], "cookies": "s=3cr3t", "list": rules}
    )
    page = admin_client.post(f"{START}?site={site.id}", {"url": f"{server.origin}/jobs"}, follow=True)
    assert "3cr3t" not in page.text
    shown = {field.name: field.value() or "" for field in page.context["form"]}
    admin_client.post(page.request["PATH_INFO"], shown | {"save": ""})
    data = Site.objects.get().data
    assert (data["list"]["item"], data["cookies"]) == ("li.job", "s=3cr3t")


def test_a_built_in_recipe_needs_only_its_blank_and_an_empty_shell_is_offered_the_browser(admin_client, web):
    feed = "<rss><channel><item><title>&lt;script&gt;Fitter</title></item></channel></rss>"
    server = web.serve({"/rss": feed, "/": "<div id=app></div><script src=a.js></script>"})
    page = admin_client.post(START, {"recipe": "feed", "board": f"{server.origin}/rss"}, follow=True)
    assert "&lt;script&gt;Fitter" in page.text
    assert "such as acme" in admin_client.post(START, {"recipe": "lever"}).text
    assert admin_client.post(START, {"url": server.origin}).context["address"]["browser"].value()


def test_staff_who_may_not_add_sites_cannot_make_the_server_fetch(client, django_user_model, server):
    client.force_login(django_user_model.objects.create_user("viewer", is_staff=True))
    assert client.post(START, {"url": server.origin}).status_code == 403
    assert not server.log


@pytest.mark.browser
def test_from_a_pasted_address_to_search_results_without_a_selector(gleanery, web, page):
    from playwright.sync_api import expect

    board = web.serve(board_routes())
    with gleanery.serving() as address:
        page.goto(re.search(r"http://\S+/welcome/\S+", gleanery.log.read_text())[0])
        for name, text in {"username": "owner", "password1": "a long phrase", "password2": "a long phrase"}.items():
            page.fill(f"[name={name}]", text)
        page.get_by_role("button", name="Create the account").click()
        page.get_by_role("link", name="Add a site").first.click()
        page.get_by_label("Address").fill(f"{board.origin}/jobs")
        page.get_by_role("button", name="Show its records").click()
        expect(page.locator("#records")).to_contain_text("星河科技有限公司", timeout=30_000)
        expect(page.get_by_label("Kind")).to_have_value("job")

        page.get_by_label("tags, as the page shows it").fill("全职")
        page.keyboard.press("Enter")
        expect(page.locator("#records")).to_contain_text("全职")
        # Emptying a selector shows at once, with no button pressed.
        page.get_by_label("company, on the page").fill("")
        expect(page.locator("#records")).not_to_contain_text("星河科技有限公司")

        page.get_by_role("button", name="Save and crawl").click()
        expect(page.locator("#run .state")).to_have_text("Complete", timeout=60_000)
        results = page.get_by_role("link", name=re.compile("工程师$"))
        wait_for(lambda: page.goto(f"{address}/jobs/?q=工程师+全职") and results.count() == 2, 20)


def test_an_address_with_no_scheme_is_found_on_a_site_without_https(admin_client, server, impatient):
    typed = f"{server.origin}/jobs".removeprefix("http://")
    reply = admin_client.post("/admin/crawler/site/discover/", {"url": typed}, follow=True)
    assert reply.redirect_chain
    assert f"http://{typed}" in reply.text
