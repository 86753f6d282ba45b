"""Corrects a recipe from a value that the user sees on the page."""

import copy
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.utils.translation import gettext as _

from crawler.discover.cells import columns_of
from crawler.discover.columns import Column, Scope, read_column, spread
from crawler.discover.data_lists import data_columns
from crawler.discover.naming import selector_of
from crawler.discover.previewing import scopes_of
from crawler.discover.samples import Sample, document_of
from crawler.discover.working_out import Data, work_out
from crawler.extract.document import Element
from crawler.extract.headline import squeeze
from crawler.extract.text import BLOCKS, UNSEEN, visible_text
from crawler.recipe.compiling import compile_recipe
from records.errors import UserError
from records.kinds import Kind

_MAX_ROWS = 300


def learn(data: Data, sample: Sample, name: str, example: str) -> Data:
    """The recipe with a rule for this field that gives the example. Raises UserError.

    A name that is no field of the kind makes a further field. A title from outside the rows finds the rows anew.
    """
    recipe, data = compile_recipe(data), copy.deepcopy(data)
    rows, pages = scopes_of(recipe, sample)
    if not squeeze(example):
        raise UserError(_("Type a value as the page shows it."))
    if name in recipe.kind.fields:
        table, is_long = "fields", name == recipe.kind.text_field or (name in recipe.kind.many and len(example) > 20)
    else:
        table, is_long = "extra", False
    places = [("list", rows[:_MAX_ROWS]), ("detail", pages)]
    for section, scopes in reversed(places) if is_long else places:
        if (rule := _rule_for(example, scopes, is_long=is_long, is_many=name in recipe.kind.many)) is not None:
            data.get("detail", {}).get(table, {}).pop(name, None)  # It would win over the list's.
            data.setdefault(section, {}).setdefault(table, {})[name] = rule
            if recipe.fetches_details:
                data.setdefault("detail", {})
            return data
        if name == "title" and section == "list" and (found := _with_other_rows(data, sample, recipe.kind, example)):
            return found
    problem = _("“%(example)s” is in none of the rows, and on none of the records' pages that were fetched.")
    raise UserError(problem % {"example": example})


def _with_other_rows(data: Data, sample: Sample, kind: Kind, example: str) -> Data | None:
    document = document_of(sample.first, data.get("encoding"))
    if document.format != "html" or squeeze(example) not in squeeze(visible_text(document.root)):
        return None
    rules = work_out(document, document.url, kind, example=example).data["list"]
    kept = {key: value for key, value in data.get("list", {}).items() if key not in ("script", "link", "extra")}
    rest = {key: value for key, value in data.items() if key not in ("follow", "detail")}
    found = {key: rules[key] for key in ("script", "item", "link", "fields") if key in rules}
    return rest | {"list": kept | found} | ({"detail": {}} if "link" in found else {})


def _rule_for(example: str, scopes: list[Scope], *, is_long: bool, is_many: bool) -> Any:
    if not scopes:
        return None
    wanted = squeeze(example)
    if scopes[0][0].format != "html":
        columns = data_columns(scopes)
    else:
        found = list(islice(((e, scope) for scope in scopes for e in _smallest_with(wanted, scope[1])), 12))
        if is_long:
            sources = (selector_of(_container(element), *scope) for element, scope in found)
            columns = [Column(source, read_column(source, scopes)) for source in sources if source]
        else:
            columns = columns_of(found, scopes)
    columns = [column for column in columns if any(wanted in squeeze(value) for value in column.values)]

    plain = [column for column in columns if isinstance(column.rule, str) and not is_long]
    columns += filter(None, (_narrowed(column, example.strip(), scopes) for column in plain))

    def merit(column: Column) -> tuple[int, int, float]:
        surplus = min(len(squeeze(value)) - len(wanted) for value in column.values if wanted in squeeze(value))
        return 0 if is_long else -surplus, len(column.filled), column.bias

    best = max(columns, key=merit, default=None)
    if best and isinstance(best.rule, str) and is_many and not is_long:
        # One tag stands for all that are beside it.
        return re.sub(r":nth-of-type\(\d+\)$|\[\d+\]$", "", best.rule)
    return best and best.rule


def _smallest_with(wanted: str, scope: Element) -> Iterator[Element]:
    waiting = [scope]
    while waiting:
        element = waiting.pop()
        inner = [c for c in element if c.tag not in UNSEEN and wanted in squeeze("".join(c.itertext()))]
        waiting += reversed(inner)
        if not inner and wanted in squeeze(visible_text(element)):
            yield element


def _container(element: Element) -> Element:
    """A few words stand for the whole text that they are in."""
    for step in (element, *element.iterancestors()):
        is_box = step.tag in ("article", "section", "td", "pre", "main", "dd", "div") or step.tag == "body"
        is_paragraph = not step.attrib and step.tag != "td" and next(step.iterdescendants(*BLOCKS), None) is None
        if is_box and not (is_paragraph and step.getnext() is not None):
            return step
    return element


def _narrowed(column: Column, example: str, scopes: list[Scope]) -> Column | None:
    """Where the example is a part of the text, marked off as it is in the other rows too, a pattern takes that part."""
    text = next((value for value in column.values if example in value), example)
    before, _example, after = text.partition(example)
    if re.match(r"\w", after) or re.search(r"\w$", before):
        return None  # The user typed only a part of the value.
    leads = [re.escape(before[-length:]) for length in (8, 4, 2, 1) if before] or ["^"]
    tails = [re.escape(after[:length]) for length in (2, 1) if after] or ["$"]
    rules = [{"select": column.rule, "regex": f"{lead}(.+?){tail}"} for lead in leads for tail in tails]
    judged = spread(scopes, 20)
    enough = 0.8 * sum(map(bool, read_column(column.rule, judged)))
    for rule in rules if before or after else ():
        if sum(map(bool, read_column(rule, judged))) >= enough and example in (values := read_column(rule, scopes)):
            return Column(rule, values, bias=-1)
    return None
