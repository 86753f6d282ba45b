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

# Beyond what the process had mapped before, which it may need for its searches.
MOST_MAPPED = 16_000_000
LOOK_EVERY = 0.2
# Unlike MADV_DONTNEED, this loses nothing if the range has been put to another use since it was listed.
MADV_PAGEOUT = 21


@contextmanager
def paging_out(folder: Path) -> Iterator[None]:
    over = threading.Event()
    # A sandbox may have no /proc.
    with suppress(OSError):
        if sys.platform == "linux":
            threading.Thread(target=_watch, args=(folder, _mapped() + MOST_MAPPED, over), daemon=True).start()
    try:
        yield
    finally:
        over.set()
        _trim_heap()


def _trim_heap() -> None:
    """glibc would keep what writers have freed between live blocks: 130 MB after a million postings."""
    # musl has no such function.
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(ctypes.c_size_t(0))


def _watch(folder: Path, most: int, over: threading.Event) -> None:
    while not over.wait(LOOK_EVERY):
        if _mapped() > most:
            _page_out(folder.resolve())


def _mapped() -> int:
    return int(Path("/proc/self/statm").read_bytes().split()[2]) * mmap.PAGESIZE


def _page_out(folder: Path) -> None:
    madvise = ctypes.CDLL(None).madvise
    for line in Path("/proc/self/maps").read_bytes().splitlines():
        if bytes(folder) + b"/" in line:
            start, end = (int(address, 16) for address in line.split()[0].split(b"-"))
            madvise(ctypes.c_void_p(start), ctypes.c_size_t(end - start), MADV_PAGEOUT)
