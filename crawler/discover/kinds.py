"""Guesses which kind of record a page lists."""

import re

from crawler.discover.columns import target_of
from crawler.discover.working_out import NothingFound, work_out
from crawler.extract.detail import read_detail
from crawler.extract.document import Document
from crawler.extract.listing import read_listing
from crawler.extract.paging import first_pages
from crawler.recipe.compiling import compile_recipe
from records.kinds import Kind, all_kinds


def guess_kind(document: Document) -> Kind:
    """The page is read as each kind in turn. The kind that has no `signs` is the guess when nothing shows."""
    plain = next(kind for kind in all_kinds() if not kind.signs)
    return max(all_kinds(), key=lambda kind: 1.0 if kind is plain else _evidence(document, kind, plain))


def _evidence(document: Document, kind: Kind, plain: Kind) -> float:
    try:
        data = work_out(document, document.url, kind).data
    except NothingFound:
        return 0
    recipe = compile_recipe({"name": "guess", "kind": kind.name} | data)
    if "detail" in data:
        rows = [read_detail(recipe, document)]
    else:
        rows = read_listing(recipe, document, first_pages(recipe)[0]).rows[:30]
    signs, fits = re.compile(kind.signs, re.IGNORECASE).search, target_of(kind, "title").fits
    # A test that the plain kind shares, such as "is a headline", tells nothing.
    fits = fits if fits is not target_of(plain, "title").fits else None
    fields = [row.fallback | row.fields for row in rows]
    titles = [str(found.get("title") or row.link) for row, found in zip(rows, fields, strict=True)]
    telling = sum(bool(signs(title) or (fits and fits(title))) for title in titles) / max(len(titles), 1)
    name = document.root.findtext(".//title") if document.format != "json" else document.text[:300]
    is_named = bool(signs(f"{name} {document.url}"))
    own = {name for found in fields for name in found} & set(kind.own_fields) - {kind.text_field, *kind.many}
    words = (0.9 if "detail" in data else 1.8) * telling + 0.9 * is_named
    return words and words + 0.4 * len(own)
