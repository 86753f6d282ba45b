"""These run on whichever database the suite runs on. tests/cluster/test_moving.py goes from one to the other."""

import io
import os
import threading

import pytest
import zstandard
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection

from config.backup import frames, tables
from config.backup.restoring import restore
from config.backup.saving import back_up
from config.models import Shared
from crawler.models import Site
from inbox.models import Token
from jobs.models import Job
from records.errors import UserError
from records.models import Outbox
from records.models.upload import Upload
from search import finding
from tests.search.stock import jobs
from tests.support.boards import Board, crawl
from tests.support.records import add

pytestmark = pytest.mark.django_db(transaction=True)

UPLOADED = os.urandom(2_500_000)


@pytest.fixture
def backup(tmp_path, web, admin_client, admin_user, settings):
    # Restoring sets it, and this puts it back afterwards.
    settings.SECRET_KEY = "the first machine's"
    admin_client.force_login(admin_user)
    crawl(Board(web).recipe())
    add("job", {"title": '制表\t"引号"\\N', "extra": {"乙": "1", "甲": "2"}, "published_at": "2024-03-01"})
    Upload(kind="job", name="a.csv", file=ContentFile(UPLOADED, "a.csv")).save()
    back_up(tmp_path / "a.backup")
    return tmp_path / "a.backup"


def everything():
    kept = (model for model in tables.kept_tables().values() if model not in (Outbox, Shared))
    return {model: list(model._base_manager.order_by("pk").values()) for model in kept}


def command(*words):
    call_command(*words, stdout=io.StringIO(), stderr=io.StringIO())


def test_every_table_upload_and_session_comes_back_and_search_follows(backup, admin_client, admin_user, settings):
    before = everything()
    Upload.objects.get().file.delete()
    Site.objects.all().delete()
    add("job", {"title": "后来的"})
    Token.issue(admin_user, "later")
    (later := Upload(kind="job", name="b.csv", file=ContentFile(b"", "b.csv"))).save()
    settings.SECRET_KEY = "another machine's"

    command("restore", backup, "--replace")

    assert everything() == before
    with Upload.objects.get().file.open() as file:
        assert file.read() == UPLOADED
    assert not default_storage.exists(later.file.name)
    assert (finding.count(jobs()), finding.count(jobs(q="后来的"))) == (6, 0)
    assert admin_client.get("/admin/").status_code == 200
    assert Site.objects.create(name="next").id > before[Site][-1]["id"]


def test_data_is_not_overwritten_unless_asked(backup):
    add("job", {"title": "后来的"})
    with pytest.raises(CommandError, match=r"jobs already.*--replace"):
        command("restore", backup)
    assert Job.objects.count() == 7


def test_a_damaged_file_changes_nothing(backup):
    add("job", {"title": "后来的"})
    before, whole = everything(), backup.read_bytes()
    flipped = [whole[:at] + bytes([whole[at] ^ 255]) + whole[at + 1 :] for at in (0, 900, 1_000_000, len(whole) - 500)]
    for damaged in (b"", b"title,company\n", whole[:30], whole[: len(whole) // 2], whole[:-9], *flipped):
        backup.write_bytes(damaged)
        with pytest.raises(UserError, match="damaged"):
            restore(backup, replace=True)
    assert everything() == before


def rewrite(backup, change):
    with backup.open("rb") as file:
        contents = list(frames.read(file))
    change(contents)
    with backup.open("wb") as file:
        frames.write(file, iter(contents))


def test_a_row_that_the_database_refuses_undoes_all_before_it(backup):
    name = Upload.objects.get().file.name
    Upload.objects.get().file.delete()
    before = everything()
    rewrite(backup, lambda contents: contents.append(contents[-1]))
    with pytest.raises(UserError, match="nothing was changed"):
        restore(backup, replace=True)
    assert everything() == before
    assert not default_storage.exists(name)


def test_a_backup_of_another_version_is_refused(backup):
    rewrite(backup, lambda contents: contents[0].value["layout"]["jobs_job"].pop())
    with pytest.raises(UserError, match=r"another version.*jobs_job"):
        restore(backup, replace=True)


def test_writers_go_on_during_a_backup_and_are_not_in_it(backup):
    def write():
        add("job", {"title": f"后来的{Job.objects.count()}"})
        connection.close()

    def meanwhile(rows):
        (thread := threading.Thread(target=write)).start()
        thread.join()

    before = everything()
    back_up(backup, meanwhile)
    assert Job.objects.count() > 10
    restore(backup, replace=True)
    assert everything() == before


def test_a_backup_is_private_and_replaces_nothing_but_a_backup(backup, tmp_path):
    assert os.name != "posix" or backup.stat().st_mode & 0o077 == 0
    for content in (b"my thesis", zstandard.compress(b"my thesis")):
        (tmp_path / "thesis").write_bytes(content)
        with pytest.raises(CommandError, match="not a backup"):
            command("backup", tmp_path / "thesis")
    command("backup", tmp_path)
    assert sorted(path.name[:9] for path in tmp_path.iterdir()) == ["a.backup", "gleanery-", "thesis"]
