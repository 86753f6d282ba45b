import mmap
import os
import sys
from pathlib import Path

import pytest

from search import mapped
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


def test_what_was_read_of_the_index_leaves_memory_and_can_be_read_again(settings, monkeypatch):
    monkeypatch.setattr(mapped, "MOST_MAPPED", 0)
    probe, segment, other = (settings.HOME / name for name in ("probe", "index/jobs/段 1.pos", "index.other"))
    with read_through_memory(probe) as memory:
        memory.madvise(mapped.MADV_PAGEOUT)
        if resident_share(probe) > 0.5:
            pytest.skip("this file system keeps its files in memory")
    with read_through_memory(segment) as memory, read_through_memory(other), mapped.paging_out():
        wait_for(lambda: resident_share(segment) < 0.5, 10)
        assert resident_share(other) > 0.5
        assert memory[:] == CONTENT
