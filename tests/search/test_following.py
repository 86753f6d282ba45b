import pytest

from jobs.models import Job
from records.models import Outbox
from records.processes import spare_cores
from search import sync
from tests.search.stock import JOBS, every_group, stock, titles

STORING = """
import multiprocessing
from records import following
from records.models import Outbox
from tests.search.stock import stock, titles
from tests.support.installation import wait_for

following.WORTH_A_PROCESS = 3600 if IS_LONG else 0.1
with following.indexing("job", is_long=IS_LONG):
    stock({"title": "会计"}, drain=False)
    wait_for(lambda: not Outbox.objects.exists())
    print(titles())
    (follower,) = multiprocessing.active_children()
    MISHAP
    stock({"title": "出纳"}, drain=False)
print(titles(), multiprocessing.active_children())
"""
UPLOADING = """
import multiprocessing
from records.models import Outbox
from records.models.upload import Upload
from records.tables import uploads
from tests.search.stock import titles
from tests.support.installation import wait_for

def import_and_linger(part, import_part=uploads._import_part):
    import_part(part)
    wait_for(lambda: not Outbox.objects.exists())
    print(titles())

uploads._import_part = import_and_linger
uploads.work(30)
print(Upload.objects.get().state, multiprocessing.active_children())
"""


@pytest.mark.django_db
@pytest.mark.usefixtures("engine")
@pytest.mark.parametrize("marks_per_commit", [1, 1000])
def test_a_record_that_changes_while_it_is_followed_is_indexed_once_as_it_ends_up(monkeypatch, marks_per_commit):
    monkeypatch.setattr(sync, "MARKS_PER_COMMIT", marks_per_commit)
    stock({"title": "司机"})
    (id_,) = stock({"title": "会计"}, drain=False)
    edits = ["审计", "出纳", "会计"]

    def is_over():
        if edits:
            job = Job.objects.get(id=id_)
            job.title = edits.pop()
            job.save()
            return False
        return True

    sync.follow(JOBS, is_over)
    assert marks_per_commit == 1 or not Outbox.objects.exists()
    sync.drain()
    assert (titles(), len(every_group())) == (["审计", "司机"], 2)


@pytest.mark.skipif(not spare_cores(), reason="with one core, indexing is left for the end")
@pytest.mark.parametrize(("mishap", "is_long"), [("pass", False), ("pass", True), ("follower.kill()", False)])
def test_a_long_job_is_indexed_as_it_goes_and_whole_at_the_end(gleanery, mishap, is_long):
    gleanery.run("recipe")
    script = STORING.replace("MISHAP", mishap).replace("IS_LONG", str(is_long))
    done = gleanery.run("shell", "--no-imports", "--command", script)
    assert done.stdout.splitlines() == ["['会计']", "['出纳', '会计'] []"]


@pytest.mark.skipif(not spare_cores(), reason="with one core, indexing is left for the end")
def test_an_upload_is_indexed_as_it_goes(gleanery):
    gleanery.run("import", "jobs", gleanery.write("jobs.csv", "职位,公司\n会计,甲公司\n"), "--queue")
    done = gleanery.run("shell", "--no-imports", "--command", UPLOADING)
    assert done.stdout.splitlines() == ["['会计']", "done []"]
