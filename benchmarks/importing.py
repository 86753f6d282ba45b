"""Import, through to searchable, beside the usual way: the csv module, `Simhash(text)` and one `save()` a row."""

import argparse
import csv
import os
import sys
import tempfile
from pathlib import Path

from benchmarks import usual
from benchmarks.content import postings, write_csv
from benchmarks.measure import COST_HEADER, Cost, gleanery, measure, print_table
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


def run_gleanery(folder: Path, size: int) -> Cost:
    home, path = folder / f"home-{size}", write_csv(folder / f"{size}.csv", postings(size))
    cost = gleanery(home, "import", "jobs", path)
    stored, groups, found, having = map(int, _run(home, "--count").output.split()[-4:])
    distinct = sum("repost_of" not in posting for posting in postings(size))
    if stored != size or found != having or abs(groups - distinct) > 0.002 * size:
        sys.exit(f"Wrong: {stored} of {size} rows, {groups} of {distinct} jobs, {found} of {having} matches.")
    return cost


def _run(home: Path, *words: object) -> Cost:
    return measure([sys.executable, "-m", "benchmarks.importing", *words], {"GLEANERY_HOME": str(home)})


def compare(size: int) -> None:
    small = size // 10
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        runs = [("Gleanery", rows, run_gleanery(folder, rows)) for rows in (small, size)]
        plain = _run(folder / "usual", "--usual", folder / f"{size}.csv")
    if int(plain.output.split()[-1]) != size:
        sys.exit(f"The usual way stored {plain.output} of {size} rows.")
    runs.append(("csv, Simhash, save()", size, plain))
    print_table(
        ["Import", "Rows", "Rows a second", *COST_HEADER],
        ([label, f"{rows:,}", f"{rows / cost.wall:,.0f}", *cost.cells()] for label, rows, cost in runs),
    )
    first, second = runs[0][2], runs[1][2]
    print(f"\nOn {cores()} cores: {plain.wall / second.wall:.1f} times the usual way's rows a second,")
    print(f"with {second.cpu / plain.cpu:.2f} of its CPU.")
    print(f"Ten times the rows took {second.wall / first.wall:.1f} times as long.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=200_000)
    parser.add_argument("--usual", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--count", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.usual:
        import_as_usual(options.usual)
    elif options.count:
        count_stored()
    else:
        compare(options.size)


if __name__ == "__main__":
    main()
