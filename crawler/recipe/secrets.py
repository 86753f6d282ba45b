"""Keeps a recipe's password, cookies and tokens out of pages and exported files."""

import copy
from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _

from crawler.recipe.table import RecipeError

MASK = "********"
_HARMLESS = {"accept", "accept-language", "cache-control", "content-type", "origin", "referer", "x-requested-with"}


def is_secret_header(name: str) -> bool:
    """There is no telling which of a site's own headers holds a token, so all but the common ones count."""
    return name.lower() not in _HARMLESS


def masked(data: dict[str, Any]) -> dict[str, Any]:
    shown = copy.deepcopy(data)
    for _key, table, name in _secrets(shown):
        table[name] = MASK
    return shown


def unmasked(data: dict[str, Any], stored: dict[str, Any]) -> dict[str, Any]:
    """A mask stands for the value that the site already has."""
    known = {key: table[name] for key, table, name in _secrets(stored)}
    whole = copy.deepcopy(data)
    for key, table, name in _secrets(whole):
        if table[name] == MASK:
            if key not in known:
                raise RecipeError(key, _("This was hidden when the recipe was exported. Put in the real value."))
            table[name] = known[key]
    return whole


def _secrets(data: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any], str]]:
    if data.get("cookies"):
        yield "cookies", data, "cookies"
    if isinstance(login := data.get("login"), dict) and login.get("password"):
        yield "login.password", login, "password"
    if isinstance(headers := data.get("headers"), dict):
        yield from ((f"headers.{name.lower()}", headers, name) for name in headers if is_secret_header(name))
