"""Checks a recipe's data, from TOML or from the admin, and compiles it."""

from collections.abc import Callable
from typing import Any

from django.utils.translation import gettext as _

from crawler.extract.fields import Rule
from crawler.extract.paging import uses
from crawler.plugins import load_plugin
from crawler.recipe import values
from crawler.recipe.schema import ListRules, Login, Recipe
from crawler.recipe.table import RecipeError, Table, each, flag, number, text
from records.kinds import Kind, get_kind

# Compiled, a selector or a pattern takes thousands of times the memory of its text.
MAX_RULES_LENGTH = 32_000

Readers = dict[str, Callable[[Any], Any]]

_SETTINGS: Readers = {
    "keywords": each(text),
    "exhaustive": flag,
    "hosts": each(values.host),
    "schedule": values.schedule,
    "delay": number(0, 3600, int | float),
    "concurrency": number(1, 64),
    "max_pages": number(1, 10_000_000),
    "max_depth": number(1, 1_000_000),
    "proxy": flag,
    "render": flag,
    "encoding": values.encoding,
    "user_agent": values.header_value,
    "headers": values.headers,
    "cookies": values.header_value,
    "plugin": lambda value: load_plugin(text(value)),
}
_LIST: Readers = {
    "script": text,
    "item": values.selector,
    "link": values.rule,
    "next": values.rule,
    "token": values.rule,
    "first_page": number(0, 1_000_000),
    "click": values.selector,
    "method": values.method,
    "form": values.body,
    "json": values.body,
    "require": each(text),
    "exclude": each(text),
}


def compile_recipe(data: dict[str, Any]) -> Recipe:
    """Raises RecipeError."""
    top = Table(data)
    top.allow(["name", "kind", "start", *_SETTINGS, "login", "list", "follow", "detail", "built_in"])
    if top.table("built_in").data.get("example"):
        problem = _("This recipe has blanks. Fill them in by naming it as %(name)s:%(example)s.")
        raise RecipeError("built_in", problem % {"name": data.get("name"), "example": data["built_in"]["example"]})
    kind = top.value("kind", lambda value: get_kind(text(value)))
    listing, follow, detail = top.table("list"), top.table("follow"), top.table("detail")
    if len(str([listing.data, follow.data, detail.data])) > MAX_RULES_LENGTH:
        raise RecipeError("", _("[list], [follow] and [detail] can have 32,000 characters in all."))
    listing.allow([*_LIST, "fields", "extra"])
    follow.allow(["list", "detail"])
    detail.allow(["fields", "extra"])
    patterns = follow.read(list=each(values.pattern), detail=each(values.pattern))
    recipe = Recipe(
        name=top.value("name", values.name),
        kind=kind,
        start=top.value("start", each(values.address)),
        login=_login(top.table("login")) if "login" in data else None,
        listing=ListRules(
            fields=_rules(listing.table("fields"), kind), extra=_rules(listing.table("extra")), **listing.read(**_LIST)
        ),
        follow_list=patterns.get("list", []),
        follow_detail=patterns.get("detail", []),
        detail_fields=_rules(detail.table("fields"), kind),
        detail_extra=_rules(detail.table("extra")),
        fetches_details="fields" not in listing.data or "detail" in data,
        **top.read(**_SETTINGS),
    )
    _check_together(recipe)
    return recipe


def _rules(table: Table, kind: Kind | None = None) -> dict[str, Rule]:
    if kind:
        table.allow(kind.fields)
    return {name: table.value(name, values.rule) for name in table.data}


def _login(table: Table) -> Login:
    table.allow(["url", "username", "password", "username_field", "password_field"])
    table.value("password", text)
    return Login(
        url=table.value("url", values.address),
        username=table.value("username", text),
        password=table.data["password"],
        **table.read(username_field=text, password_field=text),
    )


def _check_together(recipe: Recipe) -> None:
    rules = recipe.listing
    has_keyword = any(uses(recipe, start, "keyword") for start in range(len(recipe.start)))
    has_token = any(uses(recipe, start, "token") for start in range(len(recipe.start)))
    has_link = rules.link or "url" in rules.fields or recipe.plugin
    for key, wrong, problem in (
        ("start", not recipe.start, _("Give at least one address.")),
        ("keywords", has_keyword and not recipe.keywords, _("{keyword} is used, so give at least one.")),
        ("keywords", recipe.keywords and not has_keyword, _("Put {keyword} in start, form or json.")),
        (
            "list.item",
            (rules.link or rules.fields or rules.script) and not rules.item,
            _("Say which element holds each record."),
        ),
        ("list.link", rules.item and recipe.fetches_details and not has_link, _("Say where each record's page is.")),
        ("list.click", rules.click and not recipe.render, _("Clicking needs render = true.")),
        ("list.click", rules.click and rules.next, _("Give either next or click.")),
        ("list.token", has_token and not rules.token, _("{token} is used, so say where each page gives it.")),
        ("list.token", rules.token and not has_token, _("Put {token} in start, form or json.")),
        ("list.token", rules.token and rules.next, _("Give either next or token.")),
        ("list.json", rules.json is not None and rules.form, _("Give either form or json.")),
        ("follow.detail", rules.item and recipe.follow_detail, _("Give either [list] or [follow].")),
    ):
        if wrong:
            raise RecipeError(key, problem)
