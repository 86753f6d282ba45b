"""Times all that a user can call, on a data folder of the given size: pages, the admin, the API and commands.

It changes the folder: it adds a user, a site and a few thousand jobs.
"""

import contextlib
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median, quantiles

import django
import requests
import tomlkit

from benchmarks.board import Board, recipe, serving
from benchmarks.content import postings, write_csv
from benchmarks.filled import filled_home
from benchmarks.measure import COST_HEADER, ROOT, gleanery, print_table
from tests.support.installation import free_port, wait_for

SEARCHES = ["/jobs/", "/jobs/?q=数据", "/jobs/?q=工程师&city=北京&sort=pay", "/jobs/?q=java&pay_min=20000"]
PAGES = [
    *SEARCHES, "/jobs/?q=仓", "/jobs/?q=没有这个词&city=北京", "/jobs/?show=unread", "/jobs/?show=new",
    "/jobs/?page=30",
    "/jobs/1/", "/jobs/lists/", "/jobs/charts/", "/jobs/charts/?q=算法", "/letters/", "/letters/charts/", "/articles/",
    "/account/", "/api/jobs", "/api/jobs?q=数据", "/api/jobs/1", "/api/jobs/suggestions?q=数",
    "/api/reports/job_city_salary", "/admin/", "/admin/status/", "/admin/jobs/job/?q=芯片", "/admin/jobs/job/1/change/",
]  # fmt: skip
READERS = 50
Get = Callable[[str], float]


def make_reader() -> str:
    """An admin with read marks, a standing list and a saved search. Returns the session's cookie."""
    from django.contrib.auth.models import User
    from django.test import Client

    from inbox import marking, shelves
    from jobs.kind import KIND

    user = User.objects.create_superuser(f"reader{time.time_ns()}", "reader@example.com")
    inbox = shelves.inbox_of(user, KIND)
    groups = KIND.model.objects.filter(duplicate_of=None).order_by("-id").values_list("group", flat=True)
    marking.set_marks(inbox, list(groups[: min(groups.count() // 2, 6000)])[::3], read=True)
    inbox.searches.create(name="数据", params="q=数据")
    client = Client()
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client.cookies["sessionid"].value


def admin_lists() -> Iterator[str]:
    """Each list, and each list under the first choice of each of its filters."""
    from django.contrib import admin
    from django.contrib.auth.models import User
    from django.test import RequestFactory
    from django.urls import reverse

    request = RequestFactory().get(reverse("admin:index"))
    request.user = User.objects.filter(is_superuser=True).latest("id")
    for model, options in admin.site._registry.items():
        if model._meta.app_label in ("jobs", "letters", "news", "crawler", "records"):
            yield (path := reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist"))
            listing = options.get_changelist_instance(request)
            for each in listing.filter_specs if model._meta.model_name == "job" else ():
                yield path + list(each.choices(listing))[1]["query_string"]


@contextlib.contextmanager
def served(cookie: str) -> Iterator[Get]:
    """Yields a function that gives the milliseconds that a page took. Any error stops the benchmark."""
    port = free_port()
    server = subprocess.Popen(
        [sys.executable, ROOT / "manage.py", "serve", "--port", str(port)], stderr=subprocess.DEVNULL
    )

    def get(path: str) -> float:
        started = time.perf_counter()
        requests.get(f"http://127.0.0.1:{port}{path}", cookies={"sessionid": cookie}, timeout=300).raise_for_status()
        return (time.perf_counter() - started) * 1000

    def is_up() -> bool:
        with contextlib.suppress(requests.ConnectionError):
            return get("/healthz") > 0
        return False

    try:
        wait_for(is_up)
        yield get
    finally:
        server.terminate()
        server.wait()


def time_pages(get: Get) -> None:
    rows = [[f"`{path}`", f"{median(get(path) for _ in range(5)):.0f}"] for path in (*PAGES, *admin_lists())]
    print_table(["Page", "Median of 5, ms"], rows)
    with ThreadPoolExecutor(READERS) as readers:
        times = list(readers.map(get, SEARCHES * READERS))
    print(f"\n{READERS} readers at once, {len(times)} searches, no error: {_spread(times)}.")


def time_beside_writers(get: Get, home: Path, scratch: Path, board: Path) -> None:
    file = write_csv(scratch / "more.csv", postings(20_000, seed=time.time_ns()))
    writers = [
        threading.Thread(target=gleanery, args=[home, *words]) for words in (["crawl", board], ["import", "jobs", file])
    ]
    times = []
    for writer in writers:
        writer.start()
    while any(writer.is_alive() for writer in writers):
        times += [get(path) for path in SEARCHES]
        time.sleep(0.5)
    print(f"Search while a crawl and an import run: {_spread(times)}.\n")


def time_digest() -> None:
    from django.core import mail
    from django.test import override_settings
    from django.utils import timezone

    from inbox import digests
    from inbox.models import SavedSearch
    from records.models.mail import MailServer

    search = SavedSearch.objects.latest("id")
    SavedSearch.objects.filter(id=search.id).update(frequency="daily", next_digest_at=timezone.now())
    MailServer(address="from@example.com", host="localhost").save()
    with override_settings(EMAIL_BACKEND="django.core.mail.backends.locmem.EmailBackend"):
        started = time.perf_counter()
        digests.send_due()
    print(f"A digest with every match new ({mail.outbox[0].subject}): {time.perf_counter() - started:.2f} s.\n")


def time_commands(home: Path, scratch: Path, board: Path, start: str) -> None:
    exports = [f"export jobs --query 芯片 --output {{}}/a.{end}" for end in ("jsonl", "csv", "xlsx", "parquet")]
    lines = [
        "recipe", "search 数据", "report job_city_salary", "crawl BOARD", "preview URL", *exports,
        "export jobs --output {}/all.jsonl", "backup {}/a.backup", "reindex", "reprocess",
    ]  # fmt: skip
    rows = []
    for line in lines:
        words = [{"BOARD": board, "URL": start}.get(word, word.format(scratch)) for word in line.split()]
        rows.append([f"`{line.replace('{}/', '')}`", *gleanery(home, *words).cells()])
    print_table(["Command", *COST_HEADER], rows)


def _spread(times: list[float]) -> str:
    return f"median {median(times):,.0f} ms, 95th percentile {quantiles(times, n=20, method='inclusive')[-1]:,.0f} ms"


def main() -> None:
    with filled_home(__doc__) as home, tempfile.TemporaryDirectory() as name, serving([Board(2000)]) as (origin,):
        os.environ.update(GLEANERY_HOME=str(home), DJANGO_SETTINGS_MODULE="config.settings")
        django.setup()
        scratch, board = Path(name), Path(name, "board.toml")
        board.write_text(tomlkit.dumps(recipe("board", origin, delay=0, concurrency=8)), "utf-8")
        with served(make_reader()) as get:
            time_pages(get)
            time_beside_writers(get, home, scratch, board)
        time_digest()
        time_commands(home, scratch, board, f"{origin}/list/1")


if __name__ == "__main__":
    main()
