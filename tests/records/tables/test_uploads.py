import re
import threading
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.utils import timezone

from config.models import FileChunk
from jobs.models import Job
from records.models.upload import Upload, UploadPart
from records.tables import table, uploads
from records.tables.tasks import import_uploads
from tests.records.tables.support import HEADER, ROWS, TITLES, as_csv

pytestmark = pytest.mark.django_db
MANY = [["职位", "公司"], *([f"会计 {n}", f"公司{n}"] for n in range(40))]


def stored_files(home):
    """On the disk with SQLite, and in the database with PostgreSQL."""
    return [*home.glob("uploads/*"), *FileChunk.objects.all()]


def send(client, data):
    form = {"kind": "job", "file": SimpleUploadedFile("猎聘.csv", data), "as_of_0": "2024-03-15", "as_of_1": "10:00"}
    return client.post("/admin/records/upload/add/", form).url


@pytest.fixture
def queued(monkeypatch):
    monkeypatch.setattr(table, "BATCH_ROWS", 5)
    file = SimpleUploadedFile("a.csv", as_csv(MANY))
    return Upload.objects.create(kind="job", name="a.csv", source="a", file=file, state=Upload.State.SPLITTING)


def expire_leases():
    for model in (Upload, UploadPart):
        model.objects.update(leased_until=timezone.now() - timedelta(seconds=1))


def assert_imported_once(upload):
    upload.refresh_from_db()
    counts = upload.summary["counts"]
    assert (upload.state, counts["read"], counts["new"], Job.objects.count()) == ("done", 40, 40, 40)


def test_an_upload_shows_its_columns_takes_a_correction_and_reports(admin_client, home):
    page = send(admin_client, as_csv([HEADER, *ROWS, ["", "<b>无名</b>", "", "", ""]]))
    assert "Refresh" in admin_client.get(page).headers
    import_uploads()
    review = admin_client.get(page)
    assert re.findall(r'value="(\w+)" selected', review.text) == ["title", "company", "salary", "location", "url"]
    assert not Job.objects.exists()

    chosen = {f"column-0-{n}": name for n, name in enumerate(["title", "extra", "salary", "skip", "url"], 1)}
    assert "More than one column" in admin_client.post(page, chosen | {"column-0-2": "title"}).text
    assert "Choose the column" in admin_client.post(page, chosen | {"column-0-1": "skip"}).text
    admin_client.post(page, chosen)
    import_uploads()
    assert Job.objects.values_list("source", "city", "extra").get(title="会计") == (
        "猎聘",
        None,
        {"公司名称": ROWS[1][1]},
    )
    report = admin_client.get(page)
    assert "4 read: 3 new" in report.text and "&lt;b&gt;无名" in report.text and "Refresh" not in report.headers
    rejected = admin_client.get(page.replace("change/", "rejected.csv"))
    assert b",5,it gives no title," in b"".join(rejected.streaming_content)
    assert not stored_files(home)


def test_a_file_that_is_no_table_fails_with_the_cause(admin_client):
    page = send(admin_client, b"<html></html>")
    import_uploads()
    assert "It is a web page" in admin_client.get(page).text


def test_staff_without_the_permission_see_nothing(client, queued):
    client.force_login(User.objects.create_user("reader", is_staff=True))
    for path in ("add/", f"{queued.id}/change/", f"{queued.id}/rejected.csv"):
        assert client.get(f"/admin/records/upload/{path}").status_code == 403


def test_cancelling_removes_the_parts_and_the_file(admin_client, queued, home, django_capture_on_commit_callbacks):
    uploads.work(0)
    with django_capture_on_commit_callbacks(execute=True):
        admin_client.post(f"/admin/records/upload/{queued.id}/delete/", {"post": "yes"})
    assert not UploadPart.objects.exists() and not stored_files(home)


def test_short_turns_add_up_to_the_whole(queued):
    for _ in range(20):
        uploads.work(0)
    assert_imported_once(queued)


@pytest.mark.parametrize("step", ["_pack_batch", "save"])
def test_a_worker_that_dies_midway_loses_and_doubles_nothing(queued, monkeypatch, step):
    real, calls = getattr(uploads, step), []

    def die_at_the_third(value):
        calls.append(result := real(value))
        if len(calls) == 3:
            raise SystemExit
        return result

    monkeypatch.setattr(uploads, step, die_at_the_third)
    with pytest.raises(SystemExit):
        uploads.work(10)
    uploads.work(10)
    assert Upload.objects.get().state != "done"
    expire_leases()
    uploads.work(10)
    assert_imported_once(queued)


def test_a_part_that_always_fails_ends_the_upload(queued, monkeypatch):
    monkeypatch.setattr(uploads, "convert", None)
    for _ in range(uploads.MAX_ATTEMPTS + 1):
        uploads.work(10)
        expire_leases()
    assert Upload.objects.get().state == "failed"


@pytest.mark.django_db(transaction=True)
def test_workers_share_an_upload_even_when_every_lease_has_run_out(queued, monkeypatch, caplog):
    monkeypatch.setattr(uploads, "LEASE", timedelta())
    monkeypatch.setattr(uploads, "MAX_ATTEMPTS", 1000)

    def worker():
        uploads.work(30)
        connection.close()

    threads = [threading.Thread(target=worker) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert_imported_once(queued)
    assert not caplog.records


@pytest.mark.browser
def test_in_a_browser_a_file_without_a_header_is_uploaded_corrected_and_found(gleanery, page):
    gleanery.env["DJANGO_SUPERUSER_PASSWORD"] = "a long phrase"
    gleanery.export("jobs")
    gleanery.run("createsuperuser", "--noinput", "--username", "admin", "--email", "admin@example.com")
    with gleanery.serving() as address:
        page.goto(f"{address}/admin/records/upload/add/")
        page.fill("[name=username]", "admin")
        page.fill("[name=password]", "a long phrase")
        page.press("[name=password]", "Enter")
        page.set_input_files("[name=file]", gleanery.write("jobs.csv", as_csv(ROWS).decode()))
        page.select_option("[name=kind]", "job")
        page.click("[name=_save]")
        page.get_by_label("Column 2").select_option("extra")
        page.get_by_role("button", name="Import").click()
        page.get_by_role("link", name="Import another file").wait_for()
        page.get_by_role("link", name="See the records").click()
        assert all(title in page.inner_text("main") for title in TITLES)


def test_the_columns_of_the_widest_table_can_be_confirmed(admin_client):
    page = send(admin_client, as_csv([["职位", "公司", *(f"c{n}" for n in range(998))], ["会计", "甲", *["x"] * 998]]))
    import_uploads()
    chosen = {f"column-0-{n}": "skip" for n in range(2, 1001)} | {"column-0-1": "title", "csrfmiddlewaretoken": "x"}
    assert admin_client.post(page, chosen).status_code == 302
