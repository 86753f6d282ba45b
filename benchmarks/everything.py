"""Times all that a user can call, on 1,000 jobs and on the given number: pages, the admin, the API and commands.

It changes the folder: it adds a user, a site, letters, articles and up to a fifth more jobs.
"""

import csv
import multiprocessing
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import django
import tomlkit

from benchmarks import browsing
from benchmarks.board import Board, recipe, serving
from benchmarks.browsing import Reader, Timed
from benchmarks.content import postings, write_csv
from benchmarks.filled import fill, filled_home
from benchmarks.measure import COST_HEADER, Cost, gleanery, print_table

FEW = 1000
# For each letter and each article. The million is of jobs: a city's letter box holds some tens of thousands.
JOBS_A_LETTER = 50
# `restore` ends with `reindex`, which at a million is too long to run twice.
RESTORE = "from config.backup.restoring import Path, restore; print(restore(Path({!r}))['counts'])"


def add_other_kinds(home: Path, scratch: Path, size: int) -> None:
    headers = {"letters": ["question", "reply", "agency", "replied_at"], "articles": ["body"]}
    for plural, header in headers.items():
        with (scratch / "rows.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["url", "title", "published_at", *header])
            for number, job in enumerate(postings(size)):
                question, _, reply = job["description"].partition("任职要求：")
                rest = [question, reply, f"第{number % 60}局", "2024-04-01"][: len(header)]
                writer.writerow([job["url"], job["title"], job["published_at"], *rest])
        gleanery(home, "import", plural, file.name)


def time_digests(search: Any) -> Iterator[Timed]:
    from django.core import mail
    from django.test import override_settings
    from django.utils import timezone

    from inbox import digests
    from records.models.mail import MailServer

    search.frequency, search.next_digest_at = "soon", timezone.now()
    search.save()
    MailServer(address="from@example.com", host="localhost").save()
    with override_settings(EMAIL_BACKEND="django.core.mail.backends.locmem.EmailBackend"):
        for label in ("A digest in which nearly every job is new", "The next digest, with nothing new"):
            started = time.perf_counter()
            digests.send_due()
            yield Timed(label, (time.perf_counter() - started) * 1000)
    MailServer.objects.all().delete()
    if len(mail.outbox) != 1:
        sys.exit(f"{len(mail.outbox)} digests were sent.")


def time_commands(home: Path, scratch: Path, board: Path, start: str) -> Iterator[tuple[str, Cost]]:
    from jobs.models import Job

    def run(label: str, expected: str, *words: object, at: Path = home) -> tuple[str, Cost]:
        cost = gleanery(at, *words)
        if expected not in cost.output:
            sys.exit(f"{label} did not say {expected!r}:\n{cost.output[-2000:]}")
        print(f"{label}: {cost.wall:.1f} s", file=sys.stderr)
        return label, cost

    shown = Job.objects.filter(duplicate_of=None)
    stored, distinct, in_city = Job.objects.count(), shown.count(), shown.filter(city="杭州").count()
    yield run("`recipe`, which is all start-up", "beijing-letters", "recipe")
    yield run("`search 数据`", "Listed 30 of", "search", "数据")
    yield run("`report job_city_salary`", "北京", "report", "job_city_salary")
    yield run("`preview URL`", "Records: 50.", "preview", start)
    yield run("A second `crawl`, with nothing new", " 0 new", "crawl", board)
    for ending in ("jsonl", "csv", "tsv", "parquet", "xlsx"):
        file = scratch / f"jobs.{ending}"
        label, rows, filters = f"`export` to .{ending}", distinct, []
        # A million rows would take five minutes.
        if ending == "xlsx":
            label, rows, filters = f"{label}, {in_city:,} jobs of one city", in_city, ["--city", "杭州"]
        yield run(label, f"Wrote {rows:,} jobs", "export", "jobs", "--output", file, *filters)
        file.unlink()
    yield run("`reprocess jobs`", f"{stored:,} read, 0 changed", "reprocess", "jobs")
    yield run("`reindex --mend`", "jobs: 0 mended", "reindex", "--mend")
    backup, restored = scratch / "all.backup", scratch / "restored"
    yield run("`backup`", f"Saved {stored:,} jobs", "backup", backup)
    gleanery(restored, "recipe")
    code = RESTORE.format(str(backup))
    yield run("`restore`, up to its `reindex`", f"'jobs': {stored}", "shell", "-c", code, at=restored)
    yield run("`reindex`", f"jobs: {distinct:,} indexed", "reindex", at=restored)


def time_all(home: Path) -> tuple[int, list[Timed], list[tuple[str, Cost]]]:
    """Sets Django up on this folder, and so needs a process of its own."""
    os.environ.update(GLEANERY_HOME=str(home), DJANGO_SETTINGS_MODULE="config.settings")
    django.setup()
    from jobs.models import Job

    size = Job.objects.count()
    with tempfile.TemporaryDirectory() as name, serving([Board(min(size // 10, 2000))]) as (origin,):
        scratch, board = Path(name), Path(name, "board.toml")
        board.write_text(tomlkit.dumps(recipe("board", origin, delay=0, concurrency=8)), "utf-8")
        add_other_kinds(home, scratch, max(FEW, size // JOBS_A_LETTER))
        more = write_csv(scratch / "more.csv", postings(min(size // 10, 20_000), seed=time.time_ns()))
        with browsing.served() as address:
            reader = Reader(address)
            pages = list(browsing.time_pages(reader))
            writers = [partial(gleanery, home, *words) for words in (["crawl", board], ["import", "jobs", more])]
            pages += [browsing.time_beside(reader, writers), *browsing.time_many_marks(reader)]
        pages += time_digests(reader.search)
        reader.user.delete()
        return size, pages, list(time_commands(home, scratch, board, f"{origin}/list/1"))


def main() -> None:
    with (
        filled_home(__doc__) as home,
        tempfile.TemporaryDirectory() as scratch,
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as apart,
    ):
        fill(small := Path(scratch, "home"), FEW)
        (_, few_pages, few_commands), (size, pages, commands) = apart.map(time_all, [small, home])
    print_table(
        ["What", f"{FEW:,} jobs, ms", f"{size:,} jobs, ms", "Slowest address"],
        (
            [many.label, f"{few.milliseconds:,.0f}", f"{many.milliseconds:,.0f}", many.slowest and f"`{many.slowest}`"]
            for few, many in zip(few_pages, pages, strict=True)
        ),
    )
    print()
    print_table(
        ["Command", f"{FEW:,} jobs: wall, s", f"{size:,} jobs: cores", *COST_HEADER[1:]],
        (
            [label, f"{few.wall:.1f}", *many.cells()]
            for (_, few), (label, many) in zip(few_commands, commands, strict=True)
        ),
    )


if __name__ == "__main__":
    main()
