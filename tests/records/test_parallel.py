import multiprocessing
import os
import time
from itertools import count, islice

import pytest

from records import parallel, processes
from records.parallel import parallel_map


def where(item):
    time.sleep(0.005)
    if item == "bad":
        raise ValueError(item)
    return item, os.getpid()


@pytest.fixture
def eager(monkeypatch):
    monkeypatch.setattr(parallel, "WORTH_A_PROCESS", 0)
    monkeypatch.setattr(processes, "cores", lambda: 2)


def test_a_small_job_starts_no_process():
    assert list(parallel_map(where, range(3))) == [(item, os.getpid()) for item in range(3)]


def test_a_large_job_spreads_keeps_its_order_and_reads_only_a_little_ahead(eager):
    source, results, elsewhere = count(), [], 0
    mapped = parallel_map(where, source)
    for item, pid in islice(mapped, 20_000):
        results.append(item)
        if (elsewhere := elsewhere + (pid != os.getpid())) == 20:
            break
    mapped.close()
    assert elsewhere == 20
    assert results == list(range(len(results)))
    assert next(source) < len(results) + 10
    assert not [child for child in multiprocessing.active_children() if not child.daemon]


def test_a_daemon_does_all_the_work_itself(eager, monkeypatch):
    monkeypatch.setattr(multiprocessing.current_process(), "daemon", True)
    monkeypatch.setattr(parallel, "_spread", None)
    assert {pid for _, pid in parallel_map(where, range(5))} == {os.getpid()}


def test_an_error_reaches_the_caller():
    with pytest.raises(ValueError, match="bad"):
        list(parallel_map(where, [1, "bad"]))
