from argparse import ArgumentParser
from typing import Any

from crawler.crawling import crawl_now, summarise
from crawler.models import Run, Site
from crawler.recipe.table import RecipeError
from crawler.runs import start_run
from crawler.sites import find_recipe, save_site
from records import command
from records.errors import UserError
from records.kinds import get_kind
lazy from crawler.discover.sites import recipe_for


class Command(command.Command):
    help = "Crawl sites now. With no argument, every enabled site."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("targets", nargs="*", metavar="SITE|recipe.toml|URL")
        parser.add_argument("--kind", help="what a URL lists: job, letter or article (default: a guess)")
        parser.add_argument("--delay", type=float, metavar="S", help="seconds between requests, for this crawl")
        parser.add_argument("--full", action="store_true", help="walk every list to its end, and check known pages")
        parser.add_argument("--queue", action="store_true", help="leave the work to `serve` or the Celery workers")

    def handle(
        self, *, targets: list[str], kind: str | None, delay: float | None, full: bool, queue: bool, **options: Any
    ) -> None:
        if delay is not None and not 0 <= delay <= 3600:
            raise UserError("--delay must be from 0 to 3600 seconds.")
        sites = {_site_for(target, kind, delay): None for target in targets} or Site.objects.filter(enabled=True)
        if not sites:
            raise UserError("There is no site to crawl. Give a URL or a recipe file, or add a site in the admin.")
        runs = [start_run(site, full=full, delay=delay) for site in sites]
        if queue:
            self.stderr.write(f"Queued: {', '.join(run.site.name for run in runs)}.")
            return
        crawl_now(runs)
        self.stderr.write(summarise(runs))
        if unread := [run.site.name for run in runs if run.outcome not in (Run.Outcome.COMPLETE, Run.Outcome.LIMITED)]:
            raise UserError(f"Not read to the end: {', '.join(unread)}.")


def _site_for(target: str, kind: str | None, delay: float | None) -> Site:
    if site := Site.objects.filter(name=target).first():
        return site
    if target.lower().startswith(("http://", "https://")):
        return save_site(recipe_for(target, get_kind(kind) if kind else None, delay))
    try:
        return save_site(find_recipe(target))
    except RecipeError as error:
        raise UserError(f"{target}: {error}") from None
