"""The part of `benchmarks.everything` that goes through `serve`: pages, the admin and the API."""

import contextlib
import secrets
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

import requests

from benchmarks.measure import ROOT
from tests.support.installation import free_port, wait_for

SEARCHES = ["/jobs/", "/jobs/?q=数据", "/jobs/?q=工程师&city=北京&sort=pay", "/jobs/?q=java&pay_min=20000"]
INBOX = [f"/jobs/?show={shelf}" for shelf in ("unread", "new", "starred")]
PAGES = {
    "The search page": [*SEARCHES, "/jobs/?q=仓", "/jobs/?q=没有这个词&city=北京", "/jobs/?page=30"],
    "Unread, new and starred": INBOX,
    "The search pages of letters and articles": ["/letters/", "/letters/?q=数据", "/articles/", "/articles/?q=数据"],
    "A record, the lists and the account": ["/jobs/1/", "/letters/1/", "/articles/1/", "/jobs/lists/", "/account/"],
    "A search or a record through the API": ["/api/jobs", "/api/jobs?q=数据", "/api/jobs/1", "/api/letters"],
    "500 records through the API's cursor": ["/api/jobs?cursor=0", "/api/jobs?q=数据&cursor=0"],
    "Suggestions": [f"/api/jobs/suggestions?q={typed}" for typed in ("数", "工程", "j")],
    "The market page": ["/jobs/charts/", "/jobs/charts/?q=算法"],
    "The letters' charts": ["/letters/charts/"],
    "A chart's CSV or picture": ["/jobs/charts/cities.csv", "/jobs/charts/skills.csv", "/jobs/charts/tags.svg"],
    "A report through the API": [
        f"/api/reports/{name}" for name in ("job_count", "job_city_count", "job_city_salary", "job_tag")
    ],
    "The admin's other pages": ["/admin/", "/admin/status/", "/admin/jobs/job/?q=芯片", "/admin/jobs/job/1/change/"],
}
READERS = 50
READ_MARKS = 2000


@dataclass(frozen=True)
class Timed:
    label: str
    milliseconds: float
    # Of several addresses, the one that took this long.
    slowest: str = ""


class Reader:
    """An admin with read marks and a saved search. Any error or redirect stops the benchmark."""

    def __init__(self, origin: str) -> None:
        from django.contrib.auth.models import User
        from django.test import Client

        from inbox import marking, shelves
        from jobs.kind import KIND

        self.origin = origin
        self.user = User.objects.create_superuser(f"reader{time.time_ns()}", "reader@example.com")
        self.inbox = shelves.inbox_of(self.user, KIND)
        groups = KIND.model.objects.filter(duplicate_of=None).order_by("-id").values_list("group", flat=True)
        marking.set_marks(self.inbox, list(groups[: 3 * READ_MARKS])[::3], read=True)
        self.search = self.inbox.searches.create(name="数据", params="q=数据")
        client = Client()
        client.force_login(self.user, "django.contrib.auth.backends.ModelBackend")
        self.cookies = {"sessionid": client.cookies["sessionid"].value, "csrftoken": secrets.token_hex(16)}

    def ask(self, path: str, form: dict[str, Any] | None = None) -> float:
        """Milliseconds."""
        started = time.perf_counter()
        reply = requests.request(
            "POST" if form else "GET",
            self.origin + path,
            data=form and form | {"csrfmiddlewaretoken": self.cookies["csrftoken"]},
            cookies=self.cookies,
            allow_redirects=False,
            timeout=300,
        )
        if reply.status_code != (302 if form else 200):
            sys.exit(f"{path} answered {reply.status_code}.")
        return (time.perf_counter() - started) * 1000

    def slowest(self, label: str, paths: Sequence[str]) -> Timed:
        times = {path: median(self.ask(path) for _ in range(3)) for path in paths}
        path = max(paths, key=times.__getitem__)
        return Timed(label, times[path], path if len(paths) > 1 else "")


@contextlib.contextmanager
def served() -> Iterator[str]:
    """Yields the origin, once the server has said that it holds it."""
    port = free_port()
    origin = f"http://127.0.0.1:{port}"
    with tempfile.TemporaryDirectory() as scratch, Path(scratch, "log").open("wb") as log:
        server = subprocess.Popen(
            [sys.executable, ROOT / "manage.py", "serve", "--port", str(port)], stdout=log, stderr=log
        )
        try:
            wait_for(lambda: f"Gleanery is at {origin}/".encode() in Path(log.name).read_bytes())
            yield origin
        finally:
            server.terminate()
            server.wait()


def time_pages(reader: Reader) -> Iterator[Timed]:
    pages = PAGES | {
        "The admin's lists and filters": list(_admin_lists(reader.user)),
        "A feed": [f"/feeds/{reader.search.feed_key}.atom"],
    }
    yield from (reader.slowest(label, paths) for label, paths in pages.items())
    yield Timed("Marking a job", median(reader.ask(f"/jobs/{n}/mark/", {"starred": "on"}) for n in (1, 2, 3)))
    with ThreadPoolExecutor(READERS) as readers:
        times = list(readers.map(reader.ask, SEARCHES * READERS))
    yield Timed(f"The search page for {READERS} readers who ask without pause", median(times))


def time_many_marks(reader: Reader) -> Iterator[Timed]:
    yield Timed('"Mark all as read" for the largest city', reader.ask("/jobs/read/?city=北京", {"through": 10**12}))
    yield reader.slowest("Unread, new and starred after that", INBOX)


def time_beside(reader: Reader, writers: Sequence[Callable[[], object]]) -> Timed:
    times = []
    with ThreadPoolExecutor(len(writers)) as threads:
        writing = [threads.submit(writer) for writer in writers]
        while not all(job.done() for job in writing):
            times += map(reader.ask, SEARCHES)
            time.sleep(0.5)
    for job in writing:
        job.result()
    return Timed("The search page while a crawl and an import run", median(times))


def _admin_lists(user: Any) -> Iterator[str]:
    """Each list, and each list under the first choice of each of its filters."""
    from django.contrib import admin
    from django.test import RequestFactory
    from django.urls import reverse

    request = RequestFactory().get(reverse("admin:index"))
    request.user = user
    for model, options in admin.site._registry.items():
        # The dictionary of skills has a form in place of a list.
        if model._meta.model_name != "skilldictionary":
            yield (path := reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist"))
            listing = options.get_changelist_instance(request)
            for each in listing.filter_specs:
                yield from (path + choice["query_string"] for choice in list(each.choices(listing))[1:2])
