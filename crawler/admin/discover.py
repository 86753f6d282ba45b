"""Adds a site by its address: paste it, look at the first records, adjust, save."""

import secrets
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.cache.backends.filebased import FileBasedCache
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern
from django.utils.translation import gettext as _

from crawler.admin.discover_forms import AddressForm, AdjustForm, BuiltInForm
from crawler.admin.discover_tables import field_lines, record_table, selector_lines
from crawler.admin.parts import CrawlerAdmin
from crawler.discover.examples import learn
from crawler.discover.isolation import isolated
from crawler.discover.previewing import Count, Preview, try_out
from crawler.discover.sites import Found, explore, explore_afresh, first_address, rework, try_recipe
from crawler.discover.working_out import NothingFound
from crawler.faults import DOWN, Fault
from crawler.models import Site
from crawler.recipe.files import to_toml
from crawler.recipe.secrets import masked
from crawler.runs import start_run
from crawler.sites import save_site
from records.errors import UserError
from records.kinds import get_kind


@dataclass
class Workpiece:
    """What was fetched, and the recipe so far. It is kept for a day, so that edits need no further request."""

    found: Found
    # Whether the recipe is for a site that exists.
    is_saved: bool


def routes(admin: CrawlerAdmin) -> list[URLPattern]:
    permissions = ("crawler.add_site", "crawler.change_site")
    return [
        admin.route("discover/", partial(_start_view, admin), "discover", *permissions),
        admin.route("discover/<slug:token>/", partial(_adjust_view, admin), "adjust", *permissions),
    ]


def _shelf(request: HttpRequest) -> FileBasedCache:
    options = {"TIMEOUT": 86400, "KEY_PREFIX": str(request.user.pk), "OPTIONS": {"MAX_ENTRIES": 50}}
    return FileBasedCache(str(settings.HOME / "previews"), options)


def _start_view(admin: CrawlerAdmin, request: HttpRequest) -> HttpResponse:
    number = request.GET.get("site", "")
    site = get_object_or_404(Site, id=int(number)) if number.isdecimal() and len(number) < 10 else None
    initial = {"url": first_address(site.data), "browser": site.data.get("render")} if site else {}
    address = AddressForm(request.POST.copy() if "url" in request.POST else None, initial=initial)
    picked = BuiltInForm(request.POST if "recipe" in request.POST else None)
    form = picked if picked.is_bound else address
    if form.is_valid():
        try:
            found = try_recipe(picked.filled) if form is picked else _explore(site, **address.cleaned_data)
        except UserError as error:
            form.add_error("board" if form is picked else "url", str(error))
            if isinstance(error, NothingFound) and error.is_shell:
                address.data["browser"] = "on"  # type: ignore[index]
        else:
            token = secrets.token_hex(8)
            _shelf(request).set(token, Workpiece(found, is_saved=site is not None))
            return redirect("admin:crawler_site_adjust", token)
    title = _("Work out %(site)s afresh") % {"site": site} if site else _("Add a site by its address")
    return admin.page(request, "discover/start", title=title, address=address, picked=picked, known=site)


def _explore(site: Site | None, url: list[str], example: str, browser: bool) -> Found:
    given = {"render": True} if browser else {}
    try:
        if site:
            old = {key: value for key, value in site.data.items() if key != "render"}
            return explore_afresh(old | given, url[0], example)
        return explore(url[0], None, given=given, example=example)
    except Fault as fault:
        if len(url) > 1 and fault.reason in DOWN:
            return _explore(site, url[1:], example, browser)
        raise


def _adjust_view(admin: CrawlerAdmin, request: HttpRequest, token: str) -> HttpResponse:
    piece: Workpiece | None = _shelf(request).get(token)
    if piece is None:
        messages.warning(request, _("That preview has expired. Give the address again."))
        return redirect("admin:crawler_site_discover")
    form = AdjustForm(piece.found.data, request.POST or None, is_saved=piece.is_saved)
    shown, counts, problem = Preview(), dict[str, Count](), ""
    try:
        if not form.is_bound or form.is_valid():
            piece.found.data = form.recipe
            shown, counts = isolated(try_out, form.recipe, piece.found.sample)
            # A script sends each edit as "live", only to see its effect.
            if form.is_bound and "live" not in request.POST and (done := _act(admin, request, token, piece, form)):
                return done
    except UserError as error:
        problem = str(error)
    context: dict[str, Any] = {
        "title": _("Check the first records"),
        "form": form,
        "problems": [problem] if problem else shown.problems,
        "notes": piece.found.notes,
        "table": record_table(get_kind(form.recipe["kind"]), shown),
        "has_next": shown.has_next,
        "selectors": selector_lines(form, counts),
        "fields": field_lines(form, shown, counts),
        "toml": to_toml(masked(form.recipe)),
    }
    return admin.page(request, "discover/adjust", **context)


def _act(
    admin: CrawlerAdmin, request: HttpRequest, token: str, piece: Workpiece, form: AdjustForm
) -> HttpResponse | None:
    """Raises UserError."""
    found, examples = piece.found, list(form.examples())
    for name, example in examples:
        found.data = isolated(learn, found.data, found.sample, name, example)
    if form.cleaned_data["kind"] != found.data["kind"]:
        piece.found = rework(found, get_kind(form.cleaned_data["kind"]))
    elif "fetch" in request.POST:
        found.sample = try_recipe(found.data).sample
    elif "save" in request.POST and not examples:
        if not piece.is_saved and Site.objects.filter(name=found.data["name"]).exists():
            form.add_error("name", _("A site with this name exists."))
            return None
        site = save_site(found.data)
        (admin.log_change if piece.is_saved else admin.log_addition)(request, site, _("Worked out from its address."))
        _shelf(request).delete(token)
        return redirect("admin:crawler_run_change", start_run(site).id)
    _shelf(request).set(token, piece)
    return redirect("admin:crawler_site_adjust", token)
