import mmap
import os
import platform
import sys
import time
from pathlib import Path

import psutil
import pytest

from search.engines import embedded, mapped
from tests.search.stock import JOBS
from tests.support.installation import wait_for

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux is asked to page out")

CONTENT = bytes(range(256)) * 32_768


def read_through_memory(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w+b") as file:
        file.write(CONTENT)
        file.flush()
        os.fsync(file.fileno())
        memory = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    assert memory[:] == CONTENT
    return memory


def resident_share(path):
    after = Path("/proc/self/smaps").read_text().partition(str(path.resolve()))[2]
    return int(after.partition("Rss:")[2].split()[0]) * 1024 / len(CONTENT)


@pytest.fixture
def segment(home, monkeypatch):
    monkeypatch.setattr(mapped, "MOST_MAPPED", len(CONTENT) // 2)
    with read_through_memory(home / "probe") as memory:
        memory.madvise(mapped.MADV_PAGEOUT)
        if resident_share(home / "probe") > 0.5:
            pytest.skip("this file system keeps its files in memory")
    return home / "index/jobs/段 1.pos"


@pytest.mark.django_db
def test_what_a_writer_has_read_of_the_index_leaves_memory_and_can_be_read_again(home, segment):
    other = home / "index/jobs.other"
    with embedded.rebuilding(JOBS), read_through_memory(other), read_through_memory(segment) as memory:
        wait_for(lambda: resident_share(segment) < 0.5, 10)
        assert resident_share(other) > 0.5
        assert memory[:] == CONTENT


@pytest.mark.django_db
def test_a_small_write_leaves_in_memory_what_searches_have_read(segment):
    with read_through_memory(segment), embedded.rebuilding(JOBS):
        time.sleep(3 * mapped.LOOK_EVERY)
        assert resident_share(segment) > 0.5


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc can be asked")
@pytest.mark.django_db
def test_memory_freed_between_live_blocks_is_given_back_when_a_writer_ends():
    with embedded.rebuilding(JOBS):
        blocks = [bytearray(b"x" * 50_000) for _ in range(4000)]
        blocks = blocks[::20]
        before = psutil.Process().memory_info().rss
    assert before - psutil.Process().memory_info().rss > 120_000_000
