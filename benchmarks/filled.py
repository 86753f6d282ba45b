"""A data folder full of jobs, which several benchmarks can share."""

import argparse
import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.content import postings, write_csv
from benchmarks.measure import COST_HEADER, Cost, gleanery, print_table


@contextlib.contextmanager
def filled_home(description: str | None) -> Iterator[Path]:
    """As the command line says: a scratch folder, or `--home`, which is filled only if it does not exist yet."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--size", type=int, default=1_000_000, help="postings to import")
    parser.add_argument("--home", type=Path, help="keep the data folder here, for other benchmarks to use")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        home = (options.home or Path(scratch, "home")).resolve()
        if not home.exists():
            cost = fill(home, options.size)
            sizes = (megabytes(home, pattern) * 100_000 / options.size for pattern in ("*.sqlite3*", "index/**/*"))
            header = ["Rows imported", *COST_HEADER, "Database for 100,000, MB", "Index for 100,000, MB"]
            print_table(header, [[f"{options.size:,}", *cost.cells(), *(f"{size:.0f}" for size in sizes)]])
            print()
        yield home


def fill(home: Path, size: int) -> Cost:
    with tempfile.TemporaryDirectory() as scratch:
        return gleanery(home, "import", "jobs", write_csv(Path(scratch, "jobs.csv"), postings(size)))


def megabytes(folder: Path, pattern: str) -> float:
    return sum(path.stat().st_size for path in folder.glob(pattern) if path.is_file()) / 1e6
