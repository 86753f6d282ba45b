"""Keeps a writer's resident size flat on Linux.

A merge reads whole segments through memory maps, and what it has read stays resident until it ends. Segments grow
eightfold with each merge, so that would be a gigabyte for a million postings.
"""

import ctypes
import mmap
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings

# Of all mapped files. The libraries take about 30 MB of it.
MOST_MAPPED = 48_000_000
LOOK_EVERY = 0.2
# Unlike MADV_DONTNEED, this loses nothing if the range has been put to another use since it was listed.
MADV_PAGEOUT = 21


@contextmanager
def paging_out() -> Iterator[None]:
    """Only for a process that does not search, as it would have to read these pages again."""
    over = threading.Event()
    if sys.platform == "linux":
        threading.Thread(target=_watch, args=((settings.HOME / "index").resolve(), over), daemon=True).start()
    try:
        yield
    finally:
        over.set()


def _watch(folder: Path, over: threading.Event) -> None:
    # A sandbox may have no /proc.
    with suppress(OSError):
        while not over.wait(LOOK_EVERY):
            if int(Path("/proc/self/statm").read_bytes().split()[2]) * mmap.PAGESIZE > MOST_MAPPED:
                _page_out(folder)


def _page_out(folder: Path) -> None:
    madvise = ctypes.CDLL(None).madvise
    for line in Path("/proc/self/maps").read_bytes().splitlines():
        if bytes(folder) + b"/" in line:
            start, end = (int(address, 16) for address in line.split()[0].split(b"-"))
            madvise(ctypes.c_void_p(start), ctypes.c_size_t(end - start), MADV_PAGEOUT)
