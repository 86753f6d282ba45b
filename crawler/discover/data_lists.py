"""The [list] table for rows in JSON, in XML that is no feed, or in a page's inline scripts."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from lxml import etree

from crawler.discover.columns import Column, Scope, assign, read_column, spread, target_of
from crawler.discover.html_lists import is_cut
from crawler.discover.naming import matches
from crawler.extract.document import Document, Element
from crawler.extract.scripts import data_after
from records.kinds import Kind
from records.tables.headers import is_hinted, is_named, is_ruled_out, squeeze
from records.tables.layout import is_date

_ASSIGNED = re.compile(r"""(?<![\w$])([A-Za-z_$][\w$]{2,60})["'\]]*\s*=\s*(?:\{\s*["'\w]|\[\s*\{)""")
_ASIDE = re.compile(
    r"similar|related|recommend|facet|filter|menu|nav|categor|banner|hot|(?<![a-z])ads?\b", re.IGNORECASE
)
_WRAPPER = re.compile(r"attributes|fields|data|node|_source|item|job(?:Card|Info|Posting(?:Info)?)?|post|result", re.I)
_MAX_DEPTH = 8
_MAX_PLACES = 300
_MAX_KEYS = 200


@dataclass
class DataList:
    rules: dict[str, Any]
    titles: list[str]
    score: float


def find_data_list(document: Document, kind: Kind) -> DataList | None:
    """A reply about one record gives a list of one."""
    places = _xml_places(document.root) if document.format == "xml" else _json_places(document.root, "")
    found = (_judge(document, kind, item, is_single) for item, is_single in islice(places, _MAX_PLACES))
    return max(filter(None, found), key=lambda data: data.score, default=None)


def find_script_list(document: Document, kind: Kind) -> DataList | None:
    names = []
    for script in document.root.iter("script"):
        if len(text := script.text or "") > 100:
            is_data = text.lstrip().startswith(("{", "["))
            names += [script.get("id") or script.get("type")] if is_data else _ASSIGNED.findall(text)
    lists = []
    for name in islice(filter(None, dict.fromkeys(names)), 40):
        found = (data := data_after(document, name)) and find_data_list(data, kind)
        # Scripts hold menus and settings too, which have a name and a link but nothing else.
        if found and len(found.titles) > 1 and len(found.rules["fields"]) > 1:
            lists.append(DataList({"script": name} | found.rules, found.titles, found.score))
    return max(lists, key=lambda data: data.score, default=None)


def data_columns(scopes: list[Scope]) -> list[Column]:
    paths = {path: None for _, item in spread(scopes, 6) for path in islice(_leaves(item, ()), _MAX_KEYS)}
    columns = []
    for path in paths:
        keys = [key for key in path if isinstance(key, str)]
        rule = "./" + "/".join(keys) if scopes[0][0].format == "xml" else _expression(path)
        own = [key for key in keys[:-1] if not _WRAPPER.fullmatch(key)][-1:] + keys[-1:]
        values, bias = read_column(rule, scopes), -0.25 * (len(own) - 1) - 0.05 * (len(path) - 1)
        columns.append(Column(rule, values, ("_".join(own),), (keys[-1],), bias, is_nested=len(own) > 1))
    return [column for column in columns if column.filled]


def _judge(document: Document, kind: Kind, item: str, is_single: bool) -> DataList | None:
    rows = [row for row in matches(item, document) if isinstance(row, dict | Element)]
    scopes: list[Scope] = [(document, row) for row in spread(rows, 12)]
    columns = data_columns(scopes) if rows else []
    rank, title = max(((_title_rank(kind, c), c) for c in columns), key=lambda pair: pair[0], default=(0, None))
    if title is None or rank <= 0:
        return None
    link = max(columns, key=lambda column: _link_rank(kind, column, title))
    link_rule = {"link": link.rule} if _link_rank(kind, link, title) > 0 else {}
    fields = assign(kind, (column for column in columns if column is not title), set(kind.fields) - {"url", "title"})
    text = fields.get(kind.text_field)
    if is_single and not (rank >= 3 and text and len(text.values[0]) > 100 and len(fields) + len(link_rule) > 1):
        return None
    if rank < 3 and not (fields or link_rule):
        return None
    score = rank * (1 + len(fields) + 2 * len(link_rule)) * (3 if is_single else min(len(rows), 50) ** 0.5)
    score *= 0.1 if _ASIDE.search(item) else 1
    titles = read_column(title.rule, [(document, row) for row in rows[:1000]])
    if not all(titles) and document.format == "json":
        item = f"[?{title.rule}]" if item == "@" else f"{item} | [?{title.rule}]"
    if text and link_rule and all(len(value) < 150 or is_cut(value) for value in text.values):
        del fields[kind.text_field]  # An excerpt: the record's page has the whole.
    rules = {"title": title.rule} | {name: column.rule for name, column in fields.items()}
    return DataList({"item": item, **link_rule, "fields": rules}, list(filter(None, titles)), score)


def _title_rank(kind: Kind, column: Column) -> float:
    target, key = target_of(kind, "title"), squeeze(column.labels[0])
    is_line = column.share(lambda text: len(text) <= 300 and re.search(r"[^\W\d]{2}", text) and "://" not in text[:8])
    if is_line < 0.7 or len(column.filled) < len(column.values) / 2 or column.share(is_date) > 0.5:
        return 0
    if any(is_named(target, name) for name in (*column.labels, *column.classes)):
        rank = 3.0
    elif key in ("name", "text", "subject", "headline", "bt", "itemname"):
        rank = 2.0
    elif is_ruled_out(target, key):
        return 0
    else:
        fitting = column.share(target.fits or bool)
        rank = fitting + 0.5 if is_hinted(target, key) else fitting if fitting > 0.5 else -1
    return rank + len(set(column.filled)) / len(column.values) / 2 + 5 * column.bias


def _link_rank(kind: Kind, column: Column, title: Column) -> float:
    target, key = target_of(kind, "url"), column.labels[0]
    is_address = column.share(
        re.compile(r"(?:https?:/|\.{0,2})/\S+|[\w/-]+\.(?:s?html?|jsp|php|aspx?)(?:\?\S*)?").fullmatch
    )
    is_image = column.share(re.compile(r"\.(?:png|jpe?g|gif|webp|svg)\b").search)
    if (
        is_address < 0.7
        or is_image
        or is_ruled_out(target, key)
        or len(set(column.filled)) < 0.7 * len(set(title.filled))
    ):
        return 0
    return max(1.5 + is_named(target, key) + is_hinted(target, key) - ("apply" in key.lower()) + column.bias, 0.1)


def _json_places(value: Any, path: str, depth: int = 0) -> Iterator[tuple[str, bool]]:
    """The expressions for each list of objects, and for each object that could be the reply's one record."""
    if depth > _MAX_DEPTH:
        return
    objects = [part for part in value if isinstance(part, dict)] if isinstance(value, list) else []
    if objects:
        yield path or "@", False
        # Rows may come in groups, such as the jobs of each department.
        for key in {key: None for part in objects[:20] for key, inner in part.items() if _is_rows(inner)}:
            yield f"{path}[].{_key(key)}[]", False
    elif isinstance(value, dict):
        parts = list(islice(value.values(), 5))
        if len(parts) > 2 and all(isinstance(part, dict) and part.keys() == parts[0].keys() for part in parts):
            yield f"{path}.*" if path else "*", False
            return
        if depth <= 2:
            yield path or "[@]", True
        for key, part in islice(value.items(), _MAX_KEYS):
            yield from _json_places(part, f"{path}.{_key(key)}" if path else _key(key), depth + 1)


def _is_rows(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict) and len(value[0]) > 1


def _xml_places(root: Element) -> Iterator[tuple[str, bool]]:
    counts: dict[str, int] = defaultdict(int)
    for element in islice(root.iterdescendants(etree.Element), 5000):
        counts[str(element.tag)] += len(element) > 1
    return ((f"//{tag}", False) for tag, count in counts.items() if count)


def _leaves(value: Any, path: tuple[str | int, ...]) -> Iterator[tuple[str | int, ...]]:
    if isinstance(value, Element):
        value = {str(child.tag): child for child in value.iterchildren(etree.Element)} or value.text
    if isinstance(value, dict):
        for key, part in value.items() if len(path) < 3 else ():
            yield from _leaves(part, (*path, key))
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        yield from _leaves(value[0], (*path, 0))
    elif path and value and not isinstance(value, bool):
        yield path


def _expression(path: tuple[str | int, ...]) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f".{_key(step)}" for step in path).removeprefix(".")


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) else json.dumps(name, ensure_ascii=False)
