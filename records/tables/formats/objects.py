"""Reads JSON and JSON Lines, and finds the records within whatever wraps them."""

import io
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import orjson
from django.utils.translation import gettext as _
lazy import ijson
lazy import pyjson5

from records.errors import UserError
from records.tables.formats.sheet import MAX_ROW_LENGTH, Line, Sheet, as_cell, check_width, flatten, size_of, too_long
from records.tables.formats.text import UNDECODABLE, bytes_of, not_text, printable, progress_of

# A document up to this size is parsed whole, which forgives more than the streaming parser does.
WHOLE_BYTES = 16 * 1024**2
_ESCAPE = re.compile(r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..|\udc80", re.IGNORECASE)
Known = Callable[[str], bool]
# A line's number, its value or else its text, and why it has no value.
Item = tuple[int, Any, str]


def read_json(text: io.TextIOWrapper, head: str, is_known: Known) -> Sheet:
    def items() -> Iterator[Item]:
        text.seek(0)
        return _by_line(text, is_known) if _is_one_a_line(head) else _document(text, is_known)

    # A key may first appear in the last object, so the columns take a pass of their own.
    names: dict[str, None] = {}
    for _number, item, _fault in items():
        if isinstance(item, dict):
            names.update(dict.fromkeys(flatten(item)))
            check_width(len(names))

    def lines() -> Iterator[Line]:
        for number, item, fault in items():
            if fault:
                yield Line(number, [printable(item)], fault)
            elif isinstance(item, dict):
                flat = flatten(item)
                yield Line(number, [as_cell(flat.get(name)) for name in names])
            elif isinstance(item, list) and not names:
                yield Line(number, [as_cell(value) for value in item])
            elif item is not None:
                yield Line(number, [as_cell(item)], _("it is not a JSON object"))

    return Sheet(lines(), progress_of(text), header=list(names) or None)


def _parse(text: str) -> Any:
    try:
        return orjson.loads(text)
    except ValueError:
        # Scripts also write NaN, single quotes, and half of an emoji.
        whole = _ESCAPE.sub(lambda found: found[1] or "\ufffd", text)
        try:
            return pyjson5.decode(whole, maxdepth=100)
        except pyjson5.Json5Exception as error:
            raise ValueError(error.message) from error


def _parse_line(line: str) -> list[Any]:
    """Scrapy and its like write an array with one object on each line."""
    line = line.strip("\ufeff\x1e\x1a \t\r\n,")
    return _parse(f"[{line.strip('[], ') if '{' in line or not line.strip('[], ') else line}]")


def _is_one_a_line(head: str) -> bool:
    lines = [line for line in head.split("\n", 12)[:12] if line.strip("[] \t\r")]
    if not lines or lines[0].strip() in ("{", "[{") or lines[0].rstrip().endswith("["):
        return False
    for line in lines:
        try:
            if any(isinstance(value, dict) and value for value in _parse_line(line)):
                return True
        except ValueError:
            continue
    return False


def _by_line(text: io.TextIOWrapper, is_known: Known) -> Iterator[Item]:
    path = None
    for number, line in enumerate(iter(lambda: text.readline(MAX_ROW_LENGTH), ""), 1):
        if len(line) == MAX_ROW_LENGTH:
            rest = line
            while rest and rest[-1] not in "\r\n":
                rest = text.readline(MAX_ROW_LENGTH)
            yield number, line, too_long()
        elif UNDECODABLE in line:
            yield number, line, not_text()
        else:
            try:
                values = _parse_line(line)
            except ValueError:
                yield number, line, _("it is not valid JSON")
                continue
            for value in values:
                if path is None and (found := _locate(value, is_known))[0]:
                    path = found[1]
                yield from ((number, item, "") for item in _unwrap(value, path or (), is_known))


def _document(text: io.TextIOWrapper, is_known: Known) -> Iterator[Item]:
    items = None
    if size_of(bytes_of(text)) <= WHOLE_BYTES:
        try:
            value = _parse(text.read().lstrip("\ufeff"))
            items = _unwrap(value, _locate(value, is_known)[1], is_known)
        except ValueError:
            pass
    return ((number, item, "") for number, item in enumerate(items or _stream(text, is_known), 1))


class _Utf8:
    def __init__(self, text: io.TextIOWrapper) -> None:
        text.seek(0)
        self.text = text

    def read(self, size: int) -> bytes:
        return self.text.read(size).lstrip("\ufeff").encode(errors="replace")


def _stream(text: io.TextIOWrapper, is_known: Known) -> Iterator[Any]:
    options = {"multiple_values": True, "use_float": True}
    try:
        start = ijson.ObjectBuilder()
        for event, value in islice(ijson.basic_parse(_Utf8(text), **options), 5000):
            start.event(event, value)
            if len(start.containers) > 100:
                raise UserError(_("Its JSON is nested more than 100 deep."))
        path = _locate(start.value, is_known)[1]
        in_list = isinstance(_descend(start.value, path), list)
        yield from ijson.items(_Utf8(text), ".".join([*path, "item"] if in_list else path), **options)
    except ijson.JSONError as error:
        problem = " ".join(str(error).replace("(right here) ------^", "").split())[:200]
        raise UserError(_("It is not valid JSON: %(problem)s") % {"problem": problem}) from error


def _locate(value: Any, is_known: Known, path: tuple[str, ...] = ()) -> tuple[int, tuple[str, ...]]:
    """The keys that lead to the objects with the most recognised names, and how many those are."""
    if isinstance(value, list):
        objects = [item for item in value[:20] if isinstance(item, dict)]
        return max((1 + sum(map(is_known, flatten(item))) for item in objects), default=0), path
    if not isinstance(value, dict) or len(path) > 6:
        return 0, path
    inner = [_locate(item, is_known, (*path, name)) for name, item in islice(value.items(), 50)]
    wrapped = max((found for found in inner if isinstance(_descend(value, found[1][len(path) :]), list)), default=None)
    own = sum(map(is_known, flatten(value) if len(value) < 200 else ()))
    return wrapped if wrapped and wrapped[0] > own else (own, path)


def _descend(value: Any, path: tuple[str, ...]) -> Any:
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value


def _unwrap(value: Any, path: tuple[str, ...], is_known: Known) -> list[Any]:
    found = _descend(value, path)
    if isinstance(found, list):
        return found
    if isinstance(found, dict) and len(found) > 1:
        # The forms that pandas writes.
        if isinstance(found.get("columns"), list) and isinstance(rows := found.get("data"), list):
            return [found["columns"], *rows]
        if all(isinstance(part, dict) for part in found.values()):
            first = next(iter(found.values()))
            if any(map(is_known, first)) and all(part.keys() & first.keys() for part in found.values()):
                return list(found.values())
            if all(part.keys() == first.keys() for part in found.values()):
                return [{name: column[key] for name, column in found.items()} for key in first]
    return [value if found is None else found]
