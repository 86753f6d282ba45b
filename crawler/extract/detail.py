"""Reads a record's own page."""

from typing import TYPE_CHECKING

from crawler.extract.document import Document
from crawler.extract.fields import read_fields
from crawler.extract.rows import Row
from crawler.extract.unaided import read_unaided

if TYPE_CHECKING:
    from crawler.recipe.schema import Recipe


def read_detail(recipe: Recipe, document: Document) -> Row:
    """What the recipe's selectors find is in `fields`; what the page itself says of the rest is in `fallback`."""
    kind = recipe.kind
    fields = read_fields(recipe.detail_fields, document, many=kind.many)
    lacking = {name for name in kind.fields if name not in recipe.detail_fields and name != "url"}
    unaided = read_unaided(document, kind.text_field, lacking)
    return Row(document.url, fields, read_fields(recipe.detail_extra, document), fallback=unaided)


def combine(listed: Row, page: Row) -> Row:
    """The page's selectors win, then the list's, then what either merely suggests."""
    return Row(listed.link, listed.fields | page.fields, listed.extra | page.extra, listed.fallback | page.fallback)
