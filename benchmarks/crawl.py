"""A whole crawl, start-up included and through to searchable, beside Scrapy on the same local pages."""

import argparse
import json
import sys
import tempfile
from functools import partial
from pathlib import Path

import tomlkit

from benchmarks.board import Board, pages_of, recipe, serving
from benchmarks.content import postings
from benchmarks.measure import COST_HEADER, Cost, gleanery, measure, print_table, take_turns
from records.processes import cores

WORD = "风控"
PEERS = {"Scrapy, only extracting": [], "Scrapy with simhash, the ORM and an index": ["pipeline"]}


def run_gleanery(origin: str, size: int) -> Cost:
    """On an empty data folder, so making the tables is part of it."""
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        (home / "board.toml").write_text(tomlkit.dumps(recipe("board", origin, delay=0, concurrency=32)), "utf-8")
        cost = gleanery(home, "crawl", home / "board.toml")
        gleanery(home, "export", "jobs", "--all", "--output", home / "all.jsonl")
        gleanery(home, "export", "jobs", "--query", WORD, "--output", home / "found.jsonl")
        rows = check(home / "all.jsonl", size)
        shown = (row for row in rows if not row["duplicate_of"])
        having = {row["url"] for row in shown if WORD in row["title"] + row["company"] + row["description"]}
        if having != {row["url"] for row in read(home / "found.jsonl")}:
            sys.exit("The index does not match the records.")
    return cost


def run_scrapy(origin: str, size: int, words: list[str]) -> Cost:
    with tempfile.TemporaryDirectory() as name:
        cost = measure([sys.executable, "-m", "benchmarks.crawl_peer", origin, name, *words], {"GLEANERY_HOME": name})
        check(Path(name, "items.jsonl"), size)
    return cost


def read(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def check(path: Path, size: int) -> list[dict[str, str]]:
    rows, names = read(path), ("title", "company", "description")
    if sorted([row[name] for name in names] for row in rows) != sorted(
        [job[name] for name in names] for job in postings(size)
    ):
        sys.exit(f"{path.name} holds {len(rows)} postings, which are not the board's {size}.")
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=3, help="the sides take turns, and the median of each is shown")
    options = parser.parse_args()
    board = Board(options.size)
    with serving([board]) as (origin,):
        peers = {label: partial(run_scrapy, origin, options.size, words) for label, words in PEERS.items()}
        medians = take_turns({"Gleanery": partial(run_gleanery, origin, options.size), **peers}, options.rounds)
    pages, ours = pages_of(board), medians["Gleanery"]
    print(f"{pages:,} pages on {cores()} cores, which the board's server shares.\n")
    print_table(
        ["Crawl", "Pages a second", "Gleanery is", *COST_HEADER],
        (
            [label, f"{pages / cost.wall:,.0f}", f"{cost.wall / ours.wall:.1f}×", *cost.cells()]
            for label, cost in medians.items()
        ),
    )


if __name__ == "__main__":
    main()
