"""Adding and changing sites."""

from datetime import datetime
from pathlib import Path
from typing import Any

from django.db import transaction
from django.utils import timezone

from crawler.models import Page, Site
from crawler.recipe import builtin
from crawler.recipe.compiling import compile_recipe
from crawler.recipe.files import from_file, to_toml
from crawler.recipe.secrets import unmasked
from crawler.recipe.values import next_time
from crawler.runs import stop_run
from records.errors import UserError

# Changing these leaves what a crawl finds as it was.
_MANNERS = ("schedule", "delay", "concurrency")
_ACCOUNT = ("start", "login", "cookies")


def save_site(data: dict[str, Any]) -> Site:
    """Add the site that this recipe names, or update it. Raises RecipeError."""
    with transaction.atomic():
        site = Site.objects.select_for_update().filter(name=str(data.get("name", "")).strip()).first() or Site()
        old = site.data
        data = unmasked(data, old)
        recipe = compile_recipe(data)
        if recipe.schedule != site.schedule:
            site.next_run_at = next_run(recipe.schedule)
        changed = {key for key in old.keys() | data.keys() if old.get(key) != data.get(key)}
        if site.pk and changed - {"schedule"}:
            # Its workers hold the old recipe. What they had yet to fetch stays queued for the next run.
            for run in site.runs.filter(ended_at=None):
                stop_run(run.id)
        if site.pk and changed - set(_MANNERS):
            _start_afresh(site, forget_pages=recipe.kind.name != site.kind)
        if changed & set(_ACCOUNT):
            site.intranet, site.cookies = None, []
        site.name, site.kind, site.schedule, site.recipe = recipe.name, recipe.kind.name, recipe.schedule, to_toml(data)
        site.save()
    return site


def find_recipe(name: str) -> dict[str, Any]:
    """The recipe of the site with this name, else the one in this file, else the built-in one."""
    if site := Site.objects.filter(name=name).first():
        return site.data
    if Path(name).is_file():
        return from_file(Path(name))
    if data := builtin.named(name):
        return data
    raise UserError(f"{name!r} is no site, recipe file or built-in recipe. `recipe` lists the names.")


def next_run(schedule: str) -> datetime | None:
    return next_time(schedule, timezone.now()) if schedule else None


def _start_afresh(site: Site, *, forget_pages: bool) -> None:
    """The next crawl walks its lists to the end and tries every failed page, since the new rules may find more."""
    site.complete_run, site.fill = 0, {}
    pages = Page.objects.filter(site=site)
    if forget_pages:
        pages.delete()
    pages.filter(state=Page.State.FAILED).update(due_at=timezone.now(), visits=0, reason=None)
    pages.exclude(validators=None).update(validators=None)
