"""Serves the demo's sites on loopback for as long as it takes to crawl them."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from config.demo import sites
from crawler.crawling import crawl_now
from crawler.models import Run, Site
from crawler.recipe.files import from_toml
from crawler.runs import start_run
from crawler.sites import save_site
from records import outbox
from records.errors import UserError
from records.kinds import get_kind


def run_demo() -> list[Run]:
    remove_demo()
    with _serving(sites.pages()) as origin:
        recipes = [from_toml(text.replace("ORIGIN", origin)) | {"delay": 0} for text in sites.RECIPES]
        names = [recipe["name"] for recipe in recipes]
        if taken := Site.objects.filter(name__in=names).first():
            raise UserError(f"The demo needs the name {taken.name}, which one of your sites has.")
        saved = [save_site(recipe) for recipe in recipes]
        # Disabled, since they are gone once this returns.
        Site.objects.filter(name__in=names).update(is_demo=True, enabled=False)
        runs = [start_run(site) for site in saved]
        crawl_now(runs)
    return runs


def remove_demo() -> int:
    """Returns how many records went."""
    count = 0
    for site in Site.objects.filter(is_demo=True):
        records = get_kind(site.kind).model.objects.filter(source=site.name)
        count += records.count()
        records.delete()
        site.delete()
    outbox.drain()
    return count


@contextmanager
def _serving(pages: dict[str, str]) -> Iterator[str]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200 if self.path in pages else 404)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write(pages.get(self.path, "").encode())

        def log_message(self, *args: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket.listen(64)
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
