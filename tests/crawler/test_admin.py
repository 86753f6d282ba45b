import io
import tomllib
import zipfile

import pytest
from django.contrib.auth.models import Permission
from django.core.files.uploadedfile import SimpleUploadedFile

from crawler.admin.site_form import FIELDSETS, SiteForm
from crawler.crawling import crawl_now
from crawler.models import Page, Proxy, Run, Site
from crawler.recipe import builtin, compiling
from crawler.recipe.files import to_toml
from crawler.recipe.secrets import MASK
from crawler.runs import start_run
from crawler.sites import save_site
from jobs.models import Job
from tests.support.boards import crawl
from tests.support.web import Reply

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("impatient")]

SITES = "/admin/crawler/site/"
TYPED = {
    "name": "板", "kind": "job", "start": "https://jobs.example.com/list", "enabled": "on", "list__item": "li",
    "list__link": "a::attr(href)",
    "detail__fields": "title = h1\r\nsalary = { select = \"[id=pay]\", regex = '薪(.+)' }",
}  # fmt: skip


def as_shown(site):
    """What a browser would send back from the site's form, untouched."""
    return {
        field.name: field.value()
        for field in SiteForm(instance=site)
        if field.value() is not None and field.value() is not False
    }


def test_the_form_has_a_field_for_every_key_of_a_recipe():
    keys = {*compiling._SETTINGS, *(f"list__{key}" for key in compiling._LIST)}
    shown = [name for _, section in FIELDSETS for name in section["fields"]]
    assert keys <= set(shown)
    assert sorted(shown) == sorted(SiteForm().fields)


def test_the_form_writes_an_ordinary_recipe(admin_client):
    admin_client.post(f"{SITES}add/", TYPED | {"delay": "0", "schedule": "5 * * * *"})
    site = Site.objects.get()
    assert site.data == {
        "name": "板", "kind": "job", "start": ["https://jobs.example.com/list"], "schedule": "5 * * * *", "delay": 0,
        "list": {"item": "li", "link": "a::attr(href)"},
        "detail": {"fields": {"title": "h1", "salary": {"select": "[id=pay]", "regex": "薪(.+)"}}},
    }  # fmt: skip
    assert site.next_run_at.minute == 5


@pytest.mark.parametrize(
    ("field", "typed", "named"),
    [
        ("list__item", "div[", "div["),
        ("detail__fields", "title = h1\nsalary = //a[", "//a["),
        ("detail__fields", "titel = h1", "title"),
        ("detail__fields", "h1", "h1"),
        ("follow__list", "(a", "(a"),
        ("schedule", "61 * * * *", "61 * * * *"),
        ("start", "ftp://a.example/", "ftp://a.example/"),
        ("list__json", '{"a": null}', "null"),
        ("plugin", "os.system", "GLEANERY_PLUGINS"),
    ],
)
def test_a_mistake_is_named_beside_its_field(admin_client, field, typed, named):
    errors = admin_client.post(f"{SITES}add/", TYPED | {field: typed}).context["adminform"].form.errors
    assert list(errors) == [field]
    assert named in errors[field][0]
    assert not Site.objects.exists()


@pytest.mark.parametrize("name", builtin.catalogue())
def test_saving_the_form_untouched_keeps_the_recipe(admin_client, name):
    each = builtin.catalogue()[name]
    site = save_site(each.fill(each.example))
    assert admin_client.post(f"{SITES}{site.id}/change/", as_shown(site)).status_code == 302
    assert Site.objects.get().data == site.data


def test_secrets_are_in_no_page_or_export_and_survive_a_round_trip(admin_client, board):
    login = {"url": f"{board.origin}/login", "username": "me", "password": "s3cret-1"}
    site = save_site(board.recipe(login=login, cookies="id=s3cret-2", headers={"X-Token": "s3cret-3"}))
    exported = admin_client.get(f"{SITES}{site.id}/export/").text
    assert "s3cret" not in exported + admin_client.get(f"{SITES}{site.id}/change/").text
    assert admin_client.post(f"{SITES}{site.id}/change/", as_shown(site)).status_code == 302
    assert admin_client.post(f"{SITES}import/", {"text": exported}).status_code == 302
    assert Site.objects.get().data == site.data

    refusal = admin_client.post(f"{SITES}import/", {"text": exported.replace('"board"', '"other"')})
    assert "Put in the real value" in refusal.text
    assert tomllib.loads(exported)["login"]["password"] == MASK


def test_a_recipe_file_is_imported_in_any_usual_encoding_and_several_export_as_a_zip(admin_client, board):
    for name, encoding in [("甲站", "gb18030"), ("乙站", "utf-8-sig")]:
        file = SimpleUploadedFile("r.toml", to_toml(board.recipe(name=name)).encode(encoding))
        admin_client.post(f"{SITES}import/", {"file": file})
    chosen = {"action": "export", "_selected_action": [site.id for site in Site.objects.all()]}
    with zipfile.ZipFile(io.BytesIO(admin_client.post(SITES, chosen).content)) as archive:
        assert {tomllib.loads(archive.read(name).decode())["name"] for name in archive.namelist()} == {"甲站", "乙站"}


def test_the_list_shows_each_sites_last_result_in_a_fixed_number_of_queries(
    admin_client, board, django_assert_max_num_queries
):
    crawl(board.recipe(list={"item": "b", "link": "a"}, name="broken"))
    crawl(board.recipe(schedule="0 0 1 1 *"))
    for number in range(10):
        start_run(save_site(board.recipe(name=f"more{number}")))
    with django_assert_max_num_queries(8):
        page = admin_client.get(SITES).text
    assert "5 new · 6 pages · 0 failed" in page
    assert "Nothing on the first page matches" in page
    assert "Jan. 1" in page


def test_a_run_shows_its_failures_by_reason_and_can_try_them_again(admin_client, board):
    board.routes["/job/1"] = Reply(status=500)
    run = crawl(board.recipe())
    page = admin_client.get(f"/admin/crawler/run/{run.id}/change/").text
    assert "The server answered with an error (1)" in page
    assert f"{board.origin}/job/1" in page
    del board.routes["/job/1"]
    Page.objects.update(due_at=None)
    admin_client.post(f"/admin/crawler/run/{run.id}/retry/")
    crawl_now([Run.objects.get(ended_at=None)])
    assert Job.objects.count() == 5


def test_a_run_that_crawl_now_started_can_be_stopped(admin_client, board):
    address = admin_client.post(f"{SITES}{save_site(board.recipe()).id}/crawl/").url
    assert "data-running" in admin_client.get(address).text
    admin_client.post(address.replace("change", "stop"))
    crawl_now([Run.objects.get()])
    assert (Run.objects.get().outcome, board.server.log) == ("stopped", [])


def test_an_archived_page_is_shown_only_as_inert_text(admin_client, board):
    board.routes["/job/1"] = "<h1>会计</h1><script>alert(1)</script>"
    crawl(board.recipe())
    reply = admin_client.get(f"{SITES}page/jobs/{Job.objects.get(title='会计').id}/")
    assert reply.text == board.routes["/job/1"]
    assert (reply["Content-Type"], reply["X-Content-Type-Options"]) == ("text/plain; charset=utf-8", "nosniff")


def test_deleting_a_site_keeps_its_records(admin_client, board):
    site = crawl(board.recipe()).site
    assert "Its records stay" in admin_client.get(f"{SITES}{site.id}/delete/").text
    admin_client.post(f"{SITES}{site.id}/delete/", {"post": "yes"})
    assert (Site.objects.count(), Page.objects.count(), Job.objects.count()) == (0, 0, 5)


def test_staff_who_may_only_look_can_start_or_change_nothing(client, django_user_model, board):
    user = django_user_model.objects.create_user("viewer", is_staff=True)
    user.user_permissions.set(Permission.objects.filter(codename__in=["view_site", "view_run"]))
    client.force_login(user)
    run = start_run(save_site(board.recipe(cookies="id=s3cret")))
    looked_at = client.get(f"{SITES}{run.site_id}/change/")
    assert (looked_at.status_code, "s3cret" in looked_at.text) == (200, False)
    for path in (f"site/{run.site_id}/crawl/", "site/import/", f"run/{run.id}/stop/", "proxy/paste/"):
        assert client.post(f"/admin/crawler/{path}").status_code == 403


def test_proxies_are_pasted_and_an_edit_keeps_the_password(admin_client):
    refused = admin_client.post("/admin/crawler/proxy/paste/", {"text": "u:s3cret@a.test:1\nnonsense"})
    assert ("Line 2" in refused.text, "s3cret" in refused.text) == (True, False)
    admin_client.post("/admin/crawler/proxy/paste/", {"text": "u:s3cret@a.test:1"})
    edit = {"scheme": "socks5", "host": "a.test", "port": 2, "username": "u", "password": MASK, "enabled": "on"}
    admin_client.post(f"/admin/crawler/proxy/{Proxy.objects.get().id}/change/", edit)
    assert Proxy.objects.get().url == "socks5h://u:s3cret@a.test:2"


def test_adding_a_site_starts_from_its_address_unless_a_recipe_is_to_be_written(admin_client):
    assert admin_client.get("/admin/crawler/site/add/").url == "/admin/crawler/site/discover/"
    assert "list__item" in admin_client.get("/admin/crawler/site/add/?by-hand").text
