"""Pages a second for one, two and four Celery workers of 8 requests each, on 32 sites that answer in 200 ms.

PostgreSQL, Redis, OpenSearch and the sites run on this machine too, so their work counts against the workers.
"""

import argparse
import contextlib
import os
import sys
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks import board
from benchmarks.measure import print_table
from crawler.recipe.files import to_toml
from tests.cluster.servers import OpenSearch, PostgreSQL, Redis, Server
from tests.cluster.stack import Stack, on_opensearch, on_postgresql, on_redis

SITES, LATENCY, REQUESTS = 32, 0.2, 8


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=150, help="postings on each site (default: %(default)s)")
    size = parser.parse_args().size
    boards = [board.Board(size, LATENCY)] * SITES
    pages, rows, first = sum(map(board.pages_of, boards)), [], 0.0
    with (
        PostgreSQL(durable=True) as database,
        Redis() as broker,
        OpenSearch() as engine,
        board.serving(boards) as origins,
    ):
        for count in (1, 2, 4):
            settings = on_postgresql(database) | on_redis(broker) | on_opensearch(engine)
            with (
                tempfile.TemporaryDirectory() as folder,
                Stack(Path(folder), settings | {"GLEANERY_REQUESTS": str(REQUESTS)}) as stack,
            ):
                wall, cpu, memory = _crawl(stack, count, origins, [database, engine])
                _check(stack, origins, SITES * size, pages)
            first = first or wall
            costs = (f"{1000 * seconds / pages:.1f}" for seconds in cpu)
            rows.append([count, f"{pages / wall:.1f}", f"{first / wall:.2f}", f"{wall:.1f}", *costs, f"{memory:.0f}"])
    print(f"{pages:,} pages on {os.cpu_count()} cores. A worker can do {REQUESTS / LATENCY:.0f} a second at most.\n")
    costs = (f"{part} CPU, ms a page" for part in ("Workers'", "PostgreSQL's", "OpenSearch's"))
    print_table(["Workers", "Pages a second", "Speed-up", "Wall, s", *costs, "Workers' memory, MB"], rows)


def _crawl(stack: Stack, count: int, origins: list[str], servers: list[Server]) -> tuple[float, list[float], float]:
    """Timed from when the runs are queued until the last record is searchable."""
    workers = [psutil.Process(worker.process.pid) for worker in stack.start(count)]
    recipes = [board.recipe(f"site{number}", origin, delay=0) for number, origin in enumerate(origins)]
    stack.desk.run("crawl", *(stack.desk.write(f"{r['name']}.toml", to_toml(r)) for r in recipes), "--queue")
    queued = stack.sql("SELECT min(started_at) FROM crawler_run")[0][0].timestamp()
    parts = [workers, *([psutil.Process(server.process.pid)] for server in servers)]
    before = list(map(_cpu, parts))
    stack.wait_until_idle(3600)
    wall, memory = time.time() - queued, sum(process.memory_info().rss for process in _family(workers))
    return wall, [_cpu(part) - earlier for part, earlier in zip(parts, before, strict=True)], memory / 1e6


def _family(roots: list[psutil.Process]) -> list[psutil.Process]:
    return [process for root in roots for process in (root, *root.children(recursive=True))]


def _cpu(roots: list[psutil.Process]) -> float:
    """With that of the children that have ended, as PostgreSQL's do with each connection."""
    total = 0.0
    for process in _family(roots):
        with contextlib.suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def _check(stack: Stack, origins: list[str], postings: int, pages: int) -> None:
    found = stack.count("jobs_job"), sum(len(board.take_log(origin)) for origin in origins)
    if found != (postings, pages):
        sys.exit(f"{found[0]} records from {found[1]} requests, and not {postings} from {pages}:\n{stack.logs[-2000:]}")
    if "jobs: 0 mended" not in stack.desk.run("reindex", "--mend").stderr:
        sys.exit("The index differs from the database.")


if __name__ == "__main__":
    main()
