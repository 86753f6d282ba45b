import io
import tarfile
import zipfile

import pytest
from django.core.management import call_command

from jobs.models import Job
from records import archives
from records.errors import UserError
from tests.support.archives import zipped


def contents(data, name):
    with archives.unpacked(io.BytesIO(data), name) as folder:
        files = (path for path in folder.parent.rglob("*") if path.is_file())
        found = {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
    assert not folder.exists()
    return found


def test_nothing_is_written_outside_the_folder_and_hidden_twins_are_left_out():
    data = zipped({"../a.html": "a", "/b/..\\c?.html": "c", "__MACOSX/._a.html": "", "d/": ""})
    assert contents(data, "pages.ZIP") == {"a.html": b"a", "b/c_.html": b"c"}


def test_names_written_by_chinese_windows_are_read():
    data = zipped({"12345678.csv": "x"}).replace(b"12345678", "猎聘职位".encode("gbk"))
    assert list(contents(data, "a.zip")) == ["猎聘职位.csv"]


@pytest.mark.parametrize("method", ["gz", "bz2", "xz", "zst"])
def test_a_tar_archive_gives_its_files_and_no_links(method):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode=f"w:{method}") as archive:
        file, link = tarfile.TarInfo("信/a.html"), tarfile.TarInfo("b.html")
        file.size, link.type, link.linkname = 1, tarfile.SYMTYPE, "信/a.html"
        archive.addfile(file, io.BytesIO(b"a"))
        archive.addfile(link)
    assert contents(data.getvalue(), f"a.tar.{method}") == {"信/a.html": b"a"}


@pytest.mark.parametrize("method", ["gz", "bz2", "xz", "zst"])
def test_a_tar_archive_that_is_damaged_halfway_is_refused(method):
    text = " ".join(map(str, range(300_000))).encode()
    with tarfile.open(fileobj=(data := io.BytesIO()), mode=f"w:{method}") as archive:
        file = tarfile.TarInfo("a.html")
        file.size = len(text)
        archive.addfile(file, io.BytesIO(text))
    with pytest.raises(UserError, match="cannot be unpacked"):
        contents(data.getvalue()[: data.tell() // 2] + b"\xff" * 200_000, f"a.tar.{method}")


@pytest.mark.parametrize("data", [b"", b"text", zipped({"a.html": "a" * 100})[:-30]], ids=["empty", "text", "cut"])
def test_a_damaged_archive_is_refused(data):
    with pytest.raises(UserError, match="cannot be unpacked"):
        contents(data, "a.zip")


def test_a_method_whose_memory_cannot_be_bounded_is_refused():
    entry = zipfile.ZipInfo("a.html")
    entry.compress_type = zipfile.ZIP_BZIP2
    with pytest.raises(UserError, match="unusual method"):
        contents(zipped({entry: "a"}), "a.zip")


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_FILES"])
def test_an_archive_past_a_limit_is_refused(monkeypatch, limit):
    monkeypatch.setattr(archives, limit, 1)
    with pytest.raises(UserError, match="over the limit"):
        contents(zipped({"a": "a", "b": "b"}), "a.zip")


def test_the_command_imports_an_archive_and_counts_dates_from_when_each_file_was_saved(db, tmp_path):
    entry = zipfile.ZipInfo("导出/猎聘.csv", (2024, 3, 15, 12, 0, 0))
    (tmp_path / "a.zip").write_bytes(zipped({entry: "职位,发布时间\n会计,3天前\n"}))
    call_command("import", "jobs", tmp_path / "a.zip", stdout=io.StringIO(), stderr=io.StringIO())
    job = Job.objects.get()
    assert (job.title, job.source, f"{job.published_at:%Y-%m-%d}") == ("会计", "猎聘", "2024-03-12")
