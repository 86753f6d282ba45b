"""What Gleanery's processes share. A new one imports this before Django is set up."""

import atexit
import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable

import django

# A fork would copy open connections and locks, and Windows has none.
spawning = multiprocessing.get_context("spawn")
# Starting a process costs about a second, which a job of less than this much work never wins back.
WORTH_A_PROCESS = 0.5
# Without the thresholds, glibc keeps the blocks that a writer of the index has freed, some 80 MB.
# Longer lists of small free blocks save it 3% of its time in Python.
_MALLOC = {"mmap_threshold": 1_000_000, "trim_threshold": 8_000_000, "tcache_count": 200}


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def spare_cores() -> int:
    """How many children can work beside this process. A daemon, such as a Celery worker's process, may have none."""
    return 0 if multiprocessing.current_process().daemon else cores() - 1


def tune() -> None:
    """Call before anything large is imported."""
    # NumPy's BLAS would start a thread for each core in every process, and nothing here uses it.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # glibc reads this at the start, so it is for children.
    os.environ.setdefault("GLIBC_TUNABLES", ":".join(f"glibc.malloc.{name}={n}" for name, n in _MALLOC.items()))
    # Modules and batches are many objects with few cycles, which the collector would walk again and again.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def set_up_child() -> None:
    """Call first in any spawned process."""
    # Ctrl-C reaches the whole process group, and it is the parent that winds things up.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    tune()
    django.setup()


def set_up_helper() -> None:
    """For a child that may be stopped at any moment. It ends with its parent."""
    threading.Thread(target=_die_with_parent, daemon=True).start()
    set_up_child()


def watch_for_stop() -> Callable[[], bool]:
    """For a child that has to wind up its work. The result says whether it was told to, or has lost its parent."""
    told, parent = list[bool](), multiprocessing.parent_process()
    signal.signal(signal.SIGTERM, lambda *_: told.append(True))
    return lambda: bool(told) or not (parent and parent.is_alive())


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
