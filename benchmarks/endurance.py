"""Many sites at a polite pace with a quarter of them slow or dead, and memory as a crawl grows tenfold."""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

import tomlkit

from benchmarks.board import Board, pages_of, recipe, serving, take_log
from benchmarks.crawl import run_gleanery
from benchmarks.measure import COST_HEADER, gleanery, print_table

SLOW_SECONDS = 15.0


def many_sites(count: int, seconds: int) -> None:
    healthy, troubled = Board(seconds, latency=0.05), count // 4
    # Of the troubled, half answer slowly and half take the connection and never answer.
    others = [Board(seconds // 8, SLOW_SECONDS if number % 2 else None) for number in range(troubled)]
    with serving([*others, *[healthy] * (count - troubled)]) as origins, tempfile.TemporaryDirectory() as name:
        files = [Path(name, f"{number}.toml") for number in range(count)]
        for file, origin in zip(files, origins, strict=True):
            file.write_text(tomlkit.dumps(recipe(file.stem, origin)), "utf-8")
        cost = gleanery(Path(name), "crawl", *files, status=1)
        logs = [take_log(origin) for origin in origins[troubled:]]
    if any(len(log) != pages_of(healthy) for log in logs):
        sys.exit("A healthy site was not crawled whole, each page once.")
    paces = [(len(log) - 1) / (log[-1] - log[0]) for log in logs]
    spread = max(log[0] for log in logs) - min(log[0] for log in logs)
    print(f"{count} sites at one request a second, {troubled} of them slow or dead. All began within {spread:.1f} s.\n")
    shares = (f"{share:.1%}" for share in (min(paces), statistics.median(paces), max(paces)))
    print_table(
        ["Slowest healthy site's share of its pace", "Median", "Fastest", *COST_HEADER], [[*shares, *cost.cells()]]
    )


def growing_crawl(size: int) -> None:
    rows = []
    for board in (Board(size // 10), Board(size)):
        with serving([board]) as (origin,):
            cost = run_gleanery(origin, board.postings)
        rows.append([f"{pages_of(board):,}", f"{pages_of(board) / cost.wall:,.0f}", *cost.cells()])
    print_table(["Pages", "Pages a second", *COST_HEADER], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", type=int, default=200)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--size", type=int, default=100_000, help="postings in the larger crawl")
    options = parser.parse_args()
    if options.sites:
        many_sites(options.sites, options.seconds)
        print()
    if options.size:
        growing_crawl(options.size)


if __name__ == "__main__":
    main()
