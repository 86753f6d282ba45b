import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from crawler.saved import folders, uploaded
from letters.models import Letter
from records.models.upload import Upload
from records.tables.tasks import import_uploads
from tests.letters.test_beijing import letter_page
from tests.support.archives import zipped

pytestmark = pytest.mark.django_db
PAGES = {f"信/{number}.html": letter_page("older", title=f"路灯{number}") for number in range(5)}


def send(client, name, data, kind="letter"):
    form = {"kind": kind, "file": SimpleUploadedFile(name, data), "as_of_0": "2024-03-15", "as_of_1": "10:00"}
    page = client.post("/admin/records/upload/add/", form).url
    while Upload.objects.filter(state="unpacking").exists():
        uploaded.work()
    import_uploads()
    return client.get(page).text


@pytest.mark.parametrize("turn", [120, -1], ids=["in one turn", "in many"])
def test_an_archive_of_pages_is_imported_once_and_names_what_it_could_not_read(admin_client, monkeypatch, turn):
    monkeypatch.setattr(folders, "BATCH", 2)
    monkeypatch.setattr(uploaded, "TURN_SECONDS", turn)
    report = send(admin_client, "来信.zip", zipped(PAGES | {"empty.html": ""}))
    assert "6 read: 5 new" in report and "empty.html" in report
    assert Upload.objects.values_list("state", "file").get() == ("done", "")
    assert admin_client.get("/api/letters", {"q": "路灯", "source": "来信"}).json()["total"] == 5


def test_a_single_saved_page_is_imported(admin_client):
    send(admin_client, "信.HTML", letter_page("newer").encode())
    assert Letter.objects.get().title == "路灯不亮"


def test_each_table_in_an_archive_waits_to_have_its_columns_checked(admin_client):
    report = send(admin_client, "a.zip", zipped({"甲.csv": "职位\n会计\n", "乙.csv": "职位\n司机\n"}), "job")
    assert "甲.csv</a> · Waiting for you" in report and "乙.csv</a> · Waiting for you" in report


@pytest.mark.parametrize(("data", "why"), [(zipped({"a.png": ""}), "no tables and no"), (b"x", "cannot be unpacked")])
def test_an_archive_of_no_use_fails_with_the_cause(admin_client, data, why):
    assert why in send(admin_client, "a.zip", data)
