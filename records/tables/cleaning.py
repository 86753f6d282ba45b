"""Undoes what scripts and spreadsheets do to a cell."""

import ast
import re
import warnings
from functools import lru_cache
from html import unescape

import orjson

Cell = str | list[str]
# What a spreadsheet would run as a formula. The export puts an apostrophe before it.
FORMULA_LEADS = ("=", "+", "-", "@", "＝", "＋", "－", "＠", "\t", "\r")
_BLANKS = {
    "", "nan", "nat", "null", "None", "n/a", "na", "<na>", "undefined", "(null)", "\\n", "-1", "-1.0", "-", "--", "—",
    "——", "/", "...", "…", "……", "[]", "{}", "#n/a", "#value!", "#ref!", "#name?", "#div/0!", "#num!", "#null!",
}  # fmt: skip
_BLOCK = re.compile(r"<br\s*/?>|</(?:p|div|li|h[1-6]|tr)>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-z][a-z\d:]*(?:\s[^<>]*)?/?>", re.IGNORECASE)


def clean(cell: str) -> Cell:
    """A placeholder for nothing becomes empty, and a printed list such as `['本科']` becomes a list."""
    cell = cell.strip()
    # A lower-case `none` is a level of education.
    if len(cell) < 10 and (cell in _BLANKS or cell.lower() in _BLANKS):
        return ""
    if cell[0] in "['=":
        if cell.startswith(("['", '["', "[u'")) and cell[-1] == "]":
            return (_read_short_list if len(cell) < 200 else _read_list)(cell)
        if cell[0] == "'" and cell.startswith(FORMULA_LEADS, 1):
            return cell[1:]
        if cell.startswith('="') and cell.count('"') == 2 and cell[-1] == '"':
            return cell[2:-1]
    return cell


def clean_text(cell: str) -> str:
    return value if isinstance(value := clean(cell), str) else ", ".join(value)


def without_markup(text: str) -> str:
    """Only text that is laid out in HTML is touched: `List<String>` alone is left as it is."""
    if "<" not in text or not _BLOCK.search(text):
        return text
    lines = (unescape(_TAG.sub("", line)).strip() for line in _BLOCK.split(text))
    return "\n".join(filter(None, lines))


def _read_list(cell: str) -> Cell:
    try:
        if cell[1] == '"':
            items = orjson.loads(cell)
        else:
            with warnings.catch_warnings(action="ignore"):
                items = ast.literal_eval(cell)
        if isinstance(items, list) and all(isinstance(item, str | int | float | None) for item in items):
            texts = (str(item).encode(errors="replace").decode().strip() for item in items if item is not None)
            return [text for text in texts if text]
    except ValueError, SyntaxError, TypeError, MemoryError, RecursionError:
        pass
    return cell


_read_short_list = lru_cache(4096)(_read_list)
