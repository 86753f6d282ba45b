"""From an address to a whole recipe, fetching as little as that takes."""

import contextlib
import copy
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from urllib.parse import unquote

from django.utils.translation import gettext as _

from crawler.discover.details import detail_rules
from crawler.discover.html_lists import is_cut
from crawler.discover.kinds import guess_kind
from crawler.discover.naming import is_by_name
from crawler.discover.samples import (
    MAX_HOSTS,
    RECORD_PAGES,
    Fetch,
    Sample,
    add_pages,
    document_of,
    fetching,
    take_sample,
)
from crawler.discover.working_out import Data, NothingFound, other_addresses, work_out
from crawler.extract.blocks import wall_on
from crawler.extract.fields import Fields
from crawler.extract.listing import read_listing
from crawler.extract.paging import first_pages, request_for
from crawler.extract.rows import Row
from crawler.faults import Fault, Reason
from crawler.fetch.bounds import host_of
from crawler.fetch.messages import Request
from crawler.models import Site
from crawler.recipe import builtin
from crawler.recipe.compiling import compile_recipe
from crawler.recipe.schema import Recipe
from records.hashing import hash64
from records.kinds import Kind, all_kinds, get_kind

SCHEDULE = "0 */2 * * *"
# What a recipe says of a site's layout, as against how to get at the site.
_LAYOUT = ("start", "list", "follow", "detail")
_ASKING = ("method", "form", "json", "token", "first_page", "click")


@dataclass
class Found:
    data: Data
    sample: Sample
    notes: list[str] = field(default_factory=list)
    # The address that the recipe was worked out from. Empty for a recipe that was given or built in.
    url: str = ""


def recipe_for(url: str, kind: Kind | None, delay: float | None) -> Data:
    """Raises UserError. A site that was added by this address keeps its recipe, with any edits."""
    for site in Site.objects.all():
        if (site.name == name_for(url) or site.data["start"] == [url]) and (not kind or kind.name == site.kind):
            return site.data
    return explore(url, kind, delay=delay).data


def name_for(url: str) -> str:
    name = re.sub(r"^\w+://(?:www\.)?|[?&](?:page|p)=1$", "", unquote(url).strip(), flags=re.IGNORECASE).rstrip("/")
    name = "".join(filter(str.isprintable, name))
    return name if len(name) <= 60 else f"{name[:50]}…{hash64(url) % 16**6:06x}"


def explore(
    url: str,
    kind: Kind | None,
    *,
    given: Data | None = None,
    delay: float | None = None,
    one_page: bool = False,
    example: str = "",
    request: Request | None = None,
) -> Found:
    """Raises UserError. `given` holds settings to keep, such as a sign-in or `render`."""
    given = {key: value for key, value in (given or {}).items() if key not in (*_LAYOUT, "keywords")}
    pages, recognised = 0 if one_page else RECORD_PAGES, builtin.recognise(url)
    may_be_known = not (example or request)
    if may_be_known and (found := _try_built_in(recognised, kind, given, delay, pages)):
        return found
    data = {"name": name_for(url), "kind": (kind or all_kinds()[0]).name, "start": [url], "schedule": SCHEDULE} | given
    access = compile_recipe(data)
    with fetching(access, delay, scouts=True) as fetch:
        sample = Sample(fetch(request or Request(url)))
        document = document_of(sample.first, access.encoding)
        signed = builtin.recognise(url, document.text) if may_be_known and not recognised else None
        if found := _try_built_in(signed, kind, given, delay, pages):
            return found
        try:
            found = _read(data, url, sample, kind, example)
        except NothingFound:
            if one_page or not (found := _look_further(data, other_addresses(document), fetch, kind)):
                raise
        add_pages(found.sample, compile_recipe(found.data), fetch, pages)
    return _completed(found, access.hosts)


def explore_afresh(old: Data, url: str, example: str = "") -> Found:
    """For a site whose layout has changed. At its old address, it is still asked and paged in the old way."""
    recipe, is_moved = compile_recipe(old), url != first_address(old)
    request = request_for(recipe, first_pages(recipe)[0])
    is_post = not is_moved and request.method == "POST"
    found = explore(
        url, recipe.kind, given={"schedule": ""} | old, example=example, request=request if is_post else None
    )
    if not found.url or "list" not in found.data:
        return found
    kept = ["require", "exclude", "extra"]
    if not is_moved and found.url == url and (old["start"] != [url] or is_post or recipe.listing.form):
        found.data |= {key: old[key] for key in ("start", "keywords") if key in old}
        for key in (*_ASKING, *([] if recipe.listing.next else ["next"])):
            found.data["list"].pop(key, None)
        kept += _ASKING
    found.data["list"] |= {key: rule for key, rule in old.get("list", {}).items() if key in kept}
    if "extra" in old.get("detail", {}) and "link" in found.data["list"]:
        found.data.setdefault("detail", {})["extra"] = old["detail"]["extra"]
    return found


def first_address(data: Data) -> str:
    recipe = compile_recipe(data)
    return request_for(recipe, first_pages(recipe)[0]).url


def rework(found: Found, kind: Kind) -> Found:
    """The same pages, read as another kind."""
    data = {key: value for key, value in found.data.items() if key not in _LAYOUT}
    with contextlib.suppress(NothingFound):
        if found.url:
            other = _completed(_read(data, found.url, found.sample, kind), data.get("hosts", []))
            # Rows that the user has seen, or chosen, stay the rows.
            if other.data.get("list", {}).get("item") == found.data.get("list", {}).get("item"):
                return replace(other, data=other.data | {"start": found.data["start"]})
    return replace(found, data=as_kind(found.data, kind))


def try_recipe(data: Data, delay: float | None = None, pages: int = RECORD_PAGES) -> Found:
    recipe = compile_recipe(data)
    with fetching(recipe, delay) as fetch:
        return Found(data, take_sample(recipe, fetch, pages))


def as_kind(data: Data, kind: Kind | None) -> Data:
    """The same recipe for another kind, without the fields that this one lacks."""
    if kind is None:
        return data
    data, old = copy.deepcopy(data), get_kind(data["kind"])
    for table in (data.get("list", {}), data.get("detail", {})):
        if "fields" in table:
            renamed = {kind.text_field if name == old.text_field else name: r for name, r in table["fields"].items()}
            table["fields"] = {name: rule for name, rule in renamed.items() if name in kind.fields}
    return data | {"kind": kind.name}


def _try_built_in(data: Data | None, kind: Kind | None, given: Data, delay: float | None, pages: int) -> Found | None:
    """None if it reads no rows: an address may only look like that of known software."""
    if data is None:
        return None
    try:
        found = try_recipe(as_kind(data, kind) | given, delay, pages)
    except Fault as fault:
        if fault.reason in (Reason.GONE, Reason.STATUS, Reason.OFF_SITE, Reason.SELECTOR):
            return None
        raise
    with contextlib.suppress(ValueError):
        if _rows(compile_recipe(found.data), found.sample):
            found.notes.append(_("The address was recognised, and a built-in recipe is used."))
            return found
    return None


def _read(data: Data, url: str, sample: Sample, kind: Kind | None, example: str = "") -> Found:
    document = document_of(sample.first, data.get("encoding"))
    kind = kind or guess_kind(document)
    if sample.first.redirected and (wall := wall_on(document, redirected=False)):
        raise Fault(Reason(wall))
    guess = work_out(document, url, kind, is_rendered=data.get("render", False), example=example)
    data = data | {"kind": kind.name} | guess.data
    if "detail" in data:
        sample.pages[document.link(document.url) or ""] = sample.first
        data.pop("schedule", None)
    elif "link" in data.get("list", {}) and kind.text_field not in data["list"]["fields"]:
        data["detail"] = {}
    return Found(data, sample, guess.notes, url)


def _look_further(data: Data, addresses: list[str], fetch: Fetch, kind: Kind | None) -> Found | None:
    for url in addresses:
        with contextlib.suppress(Fault, NothingFound):
            found = _read(data, url, Sample(fetch(Request(url))), kind)
            # A frame with an article in it is an advertisement or a notice, not what was asked for.
            if not found.sample.pages:
                found.notes.append(_("The records come from %(url)s, which that page points to.") % {"url": url})
                return found
    return None


def _completed(found: Found, hosts: list[str]) -> Found:
    """With what the records' own pages say, and the hosts that they are on."""
    recipe = compile_recipe(found.data)
    listed = {row.link: row.fields for row in _rows(recipe, found.sample) if row.link}
    if recipe.fetches_details and "fields" not in found.data.get("detail", {}):
        _add_details(found, recipe, listed)
    linked = Counter(map(host_of, listed if "detail" in found.data or "list" not in found.data else []))
    own = {host_of(start) for start in found.data["start"]}
    if further := [host for host in dict.fromkeys([*hosts, *dict(linked.most_common(MAX_HOSTS))]) if host not in own]:
        found.data["hosts"] = further
    return found


def _add_details(found: Found, recipe: Recipe, listed: dict[str, Fields]) -> None:
    data, sample = found.data, found.sample
    pages = {link: document_of(reply, recipe.encoding) for link, reply in sample.pages.items()}
    for link, page in list(pages.items()):
        if wall := wall_on(page, redirected=sample.pages[link].redirected):
            sample.faults[link] = Fault(Reason(wall))
            del pages[link]
    if pages:
        in_row = data.get("list", {}).get("fields", {})
        shaky = {name for name in in_row.keys() - {"title", "published_at"} if not is_by_name(in_row[name])}
        if rules := detail_rules(recipe.kind, list(pages.values()), [listed.get(link, {}) for link in pages], shaky):
            data["detail"] = {"fields": rules}
        for name in shaky & rules.keys():
            del in_row[name]
        if "list" in data and "title" not in rules and any(is_cut(str(row.get("title"))) for row in listed.values()):
            del data["list"]["fields"]["title"]
    elif sample.faults and ("list" in data or any("title" in fields for fields in listed.values())):
        # A feed has no [list], and an empty one says that its entries are enough.
        data.setdefault("list", {"fields": {}})
        data.pop("detail", None)
        note = _("The records' own pages could not be read, so only what the list shows is collected. %(why)s")
        found.notes.append(note % {"why": next(iter(sample.faults.values()))})


def _rows(recipe: Recipe, sample: Sample) -> list[Row]:
    return read_listing(recipe, document_of(sample.first, recipe.encoding), first_pages(recipe)[0]).rows
