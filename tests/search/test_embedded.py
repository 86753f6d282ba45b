import shutil
import subprocess
import sys

import pytest

from records import outbox
from records.models import Outbox
from search import sync
from search.engines import embedded
from tests.search.stock import every_group, stock
from tests.support.installation import MANAGE, wait_for


@pytest.fixture(autouse=True)
def embedded_engine(settings):
    settings.ELASTICSEARCH_URL = ""


def spoil(pattern, content):
    def change(index):
        for path in index.glob(pattern):
            # Not in place: this process still has the file mapped.
            old = path.read_bytes()
            path.unlink()
            if content:
                path.write_bytes(content(old))

    return change


DAMAGE = {
    "removed": shutil.rmtree,
    "pointer garbled": spoil("jobs/current", lambda old: b"\xff\0"),
    "meta emptied": spoil("jobs/*/meta.json", lambda old: b""),
    "file lost": spoil("jobs/*/*.term", None),
    "file cut": spoil("jobs/*/*.idx", lambda old: old[: len(old) // 2]),
}


@pytest.mark.django_db
@pytest.mark.parametrize("noticed_by", ["search", "tick"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_index_is_rebuilt_by_itself(home, monkeypatch, damage, noticed_by):
    ids = stock({}, {})
    DAMAGE[damage](home / "index")
    embedded._opened.clear()
    if noticed_by == "tick":
        monkeypatch.setattr(sync, "BUILT_ON_DEMAND", 0)
        outbox.drain(wait=False)
    assert every_group() == ids
    assert len(list(home.glob("index/jobs/*-*"))) == 1


@pytest.mark.django_db
def test_damage_that_only_a_write_meets_does_not_block_the_outbox(home):
    ids = stock({})
    assert every_group() == ids
    DAMAGE["file lost"](home / "index")
    ids += stock({})
    outbox.drain()
    assert (Outbox.objects.count(), every_group()) == (0, ids)


@pytest.mark.django_db
def test_an_idle_tick_opens_no_writer_and_asks_little(home, django_assert_max_num_queries):
    stock({})
    before = {path: path.stat().st_mtime_ns for path in home.rglob("meta.json")}
    with django_assert_max_num_queries(6):
        outbox.drain(wait=False)
    assert {path: path.stat().st_mtime_ns for path in home.rglob("meta.json")} == before


COUNTER = """
import sys
from search import finding
from tests.search.stock import jobs
for line in sys.stdin:
    print(finding.count(jobs()), flush=True)
"""


def test_a_reader_sees_what_other_processes_commit_even_after_one_was_killed(gleanery):
    def store(count):
        gleanery.run("shell", "-v0", "-c", f"from tests.search.stock import stock; stock(*[{{}}] * {count})")

    gleanery.run("reindex")
    store(3)
    command = [sys.executable, MANAGE, "shell", "-v0", "-c", COUNTER]
    with subprocess.Popen(
        command, env=gleanery.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as reader:

        def count():
            print(file=reader.stdin, flush=True)
            return int(reader.stdout.readline())

        assert count() == 3
        store(2997)
        assert count() == 3000
        with gleanery.start("reindex", stderr=subprocess.DEVNULL) as rebuild:
            wait_for(lambda: rebuild.poll() is not None or len(list(gleanery.folder.glob("home/index/jobs/*-*"))) > 1)
            rebuild.kill()
        assert count() == 3000
        store(1)
        assert count() == 3001


def test_elasticsearch_is_not_imported_unless_it_is_set(gleanery):
    gleanery.run("reindex")
    script = COUNTER + "finding.count(jobs()); print([name for name in sys.modules if 'elastic' in name])"
    assert gleanery.run("shell", "-v0", "-c", script).stdout.strip() == "[]"
