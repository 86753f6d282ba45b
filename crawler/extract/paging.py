"""Where a crawl stands in a list, and the request for that page."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, urlencode

import orjson

from crawler.fetch.messages import Request

if TYPE_CHECKING:
    from crawler.recipe.schema import Recipe


@dataclass(frozen=True, slots=True)
class Cursor:
    """Plain data, since the frontier stores it."""

    # Which of the recipe's start addresses this list began at, and for which keyword.
    start: int
    keyword: str = ""
    page: int = 1
    # The address, if a link led here.
    url: str = ""
    # How many rows the earlier pages held, and what the last of them said to send back.
    offset: int = 0
    token: str = ""

    def following(self, url: str = "", *, rows: int = 0, token: str = "") -> Cursor:
        return replace(self, page=self.page + 1, url=url, offset=self.offset + rows, token=token)


def first_pages(recipe: Recipe) -> list[Cursor]:
    return [
        Cursor(start, keyword)
        for start in range(len(recipe.start))
        for keyword in (recipe.keywords if uses(recipe, start, "keyword") else [""])
    ]


def uses(recipe: Recipe, start: int, placeholder: str) -> bool:
    return f"{{{placeholder}}}" in f"{recipe.start[start]} {recipe.listing.form} {recipe.listing.json}"


def request_for(recipe: Recipe, cursor: Cursor) -> Request:
    if cursor.url:
        return Request(cursor.url)
    listing, encoding = recipe.listing, recipe.encoding or "utf-8"
    values: dict[str, Any] = {
        "page": cursor.page - 1 + listing.first_page,
        "offset": cursor.offset,
        "keyword": cursor.keyword,
        "token": cursor.token,
    }
    quoted = {name: quote(str(value), "", encoding, "replace") for name, value in values.items()}
    url = _fill(recipe.start[cursor.start], quoted)
    if listing.json is not None:
        return Request(url, "POST", orjson.dumps(_fill(listing.json, values)), {"Content-Type": "application/json"})
    form = urlencode(_fill(listing.form, values), doseq=True, encoding=encoding, errors="replace")
    if listing.method == "POST":
        return Request.form(url, form)
    return Request(f"{url}{'&' if '?' in url else '?'}{form}" if form else url)


def _fill(template: Any, values: dict[str, Any]) -> Any:
    """A string that is one placeholder and nothing else keeps the value's type, so JSON gets a number.

    The first page has no token, and its key is left out.
    """
    if isinstance(template, dict):
        return {key: _fill(item, values) for key, item in template.items() if item != "{token}" or values["token"]}
    if isinstance(template, list):
        return [_fill(item, values) for item in template]
    for name, value in values.items():
        if template == f"{{{name}}}":
            return value
        if isinstance(template, str):
            template = template.replace(f"{{{name}}}", str(value))
    return template
