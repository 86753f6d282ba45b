"""Import, through to searchable, beside the usual way: the csv module, `Simhash(text)` and one `save()` a row."""

import argparse
import csv
import os
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks import usual
from benchmarks.content import postings, write_csv
from benchmarks.measure import COST_HEADER, Cost, gleanery, measure, print_table, take_turns
from records.processes import cores

WORD = "风控"


def import_as_usual(path: Path) -> None:
    """It reads no values, folds nothing and builds no index."""
    model = usual.posting_model()
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            usual.save(model, row)
    print(model.objects.count())


def count_stored() -> None:
    """Prints the records, the groups, and how many groups have the word by the index and by the database."""
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()
    from django.db.models import Q

    from jobs.kind import KIND
    from search.finding import count
    from search.selection import select

    shown = KIND.model.objects.filter(duplicate_of=None)
    having = shown.filter(Q(title__contains=WORD) | Q(description__contains=WORD) | Q(company__contains=WORD))
    print(KIND.model.objects.count(), count(select(KIND, {})), count(select(KIND, {"q": WORD})), having.count())


def run_gleanery(path: Path, size: int) -> Cost:
    with tempfile.TemporaryDirectory() as home:
        cost = gleanery(Path(home), "import", "jobs", path)
        stored, groups, found, having = map(int, _run(home, "--count").output.split()[-4:])
    distinct = sum("repost_of" not in posting for posting in postings(size))
    if stored != size or found != having or abs(groups - distinct) > 0.002 * size:
        sys.exit(f"Wrong: {stored} of {size} rows, {groups} of {distinct} jobs, {found} of {having} matches.")
    return cost


def run_usual(path: Path, size: int) -> Cost:
    with tempfile.TemporaryDirectory() as home:
        cost = _run(home, "--usual", path)
    if int(cost.output.split()[-1]) != size:
        sys.exit(f"The usual way stored {cost.output} of {size} rows.")
    return cost


def _run(home: str, *words: object) -> Cost:
    return measure([sys.executable, "-m", "benchmarks.importing", *words], {"GLEANERY_HOME": home})


def compare(size: int, rounds: int) -> None:
    sides = {
        "Gleanery, a tenth of the rows": (run_gleanery, size // 10),
        "Gleanery": (run_gleanery, size),
        "csv, Simhash, save()": (run_usual, size),
    }
    with tempfile.TemporaryDirectory() as folder:
        files = {rows: write_csv(Path(folder, f"{rows}.csv"), postings(rows)) for rows in (size // 10, size)}
        costs = take_turns({label: partial(run, files[rows], rows) for label, (run, rows) in sides.items()}, rounds)
    print_table(
        ["Import", "Rows", "Rows a second", *COST_HEADER],
        (
            [label, f"{rows:,}", f"{rows / costs[label].wall:,.0f}", *costs[label].cells()]
            for label, (_, rows) in sides.items()
        ),
    )
    small, large, plain = costs.values()
    print(f"\nOn {cores()} cores: {plain.wall / large.wall:.1f} times the usual way's rows a second,")
    print(f"with {large.cpu / plain.cpu:.2f} of its CPU.")
    print(f"Ten times the rows took {large.wall / small.wall:.1f} times as long.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=200_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--usual", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--count", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.usual:
        import_as_usual(options.usual)
    elif options.count:
        count_stored()
    else:
        compare(options.size, options.rounds)


if __name__ == "__main__":
    main()
