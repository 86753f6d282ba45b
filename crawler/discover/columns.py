"""A column is one rule's value in each of several rows or pages. This says which field each column holds."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils import timezone

from crawler.discover import budget
from crawler.extract.document import Document
from crawler.extract.selectors import SelectorError
from crawler.recipe import values
from records.dates import read_date
from records.kinds import Kind
from records.tables.headers import is_hinted, is_named, is_ruled_out
from records.tables.layout import Target

# A row within its document, or a whole page.
Scope = tuple[Document, Any]
_NUMBER = re.compile(r"[\d,.\s\[\]()]+")
# One such cell could be a range, but a column of them is not.
MONTH_AND_DAY = re.compile(r"[\[(]?(?:0\d|1[0-2])[-/][0-3]\d[\])]?")
_FIRST_DATE = re.compile(r"publish|post|creat|发[布表帖]", re.IGNORECASE)
_LATER_DATE = re.compile(r"updat|modif|last|bump|更新|最[新后]", re.IGNORECASE)


@dataclass
class Column:
    # As a recipe writes it.
    rule: Any
    values: list[str]
    # What the page calls it: a label, a table's header, a key.
    labels: tuple[str, ...] = ()
    # Its classes and the like, which say less.
    classes: tuple[str, ...] = ()
    # Added to its score: the deeper or further away, the less.
    bias: float = 0
    # Whether it belongs to an object within the record, as a department's description does.
    is_nested: bool = False

    @property
    def filled(self) -> list[str]:
        return list(filter(None, self.values))

    def share(self, test: Callable[[str], object]) -> float:
        return sum(bool(test(value)) for value in self.filled) / max(len(self.filled), 1)


def read_column(rule: Any, scopes: Sequence[Scope]) -> list[str]:
    budget.check()
    try:
        compiled = values.rule(rule)
        return [next(compiled.values(document, scope), "") for document, scope in scopes]
    except ValueError, SelectorError:
        return [""] * len(scopes)


def spread(items: Sequence[Any], most: int) -> list[Any]:
    """Some from all along, since the first rows are often pinned and unlike the rest."""
    return list(items) if len(items) <= most else [items[n * len(items) // most] for n in range(most)]


def target_of(kind: Kind, name: str) -> Target:
    return next(target for target in kind.layout.all_targets if target.name == name)


def assign(kind: Kind, columns: Iterable[Column], names: Collection[str]) -> dict[str, Column]:
    """For as many of these fields as can be told. The best match of all is made first."""
    targets = [target for target in kind.layout.all_targets if target.name in names and target.name in kind.fields]
    columns = [column for column in columns if column.filled]
    scored = [(_score(kind, target, column), target.name, column) for column in columns for target in targets]
    chosen: dict[str, Column] = {}
    for score, name, column in sorted(scored, key=lambda match: -match[0]):
        if score > 0 and name not in chosen and all(column.values != other.values for other in chosen.values()):
            chosen[name] = column
    return {name: chosen[name] for name in kind.fields if name in chosen}


def _score(kind: Kind, target: Target, column: Column) -> float:
    names = (*column.labels, *column.classes)
    labelled = any(is_named(target, label) for label in column.labels)
    named = labelled or any(is_named(target, name) for name in column.classes)
    # A class such as "text-muted" or "company-meta" must not rule out what its text plainly is.
    if not named and any(is_ruled_out(target, label) for label in column.labels):
        return 0
    hinted = any(is_hinted(target, name) and not is_ruled_out(target, name) for name in names)
    if column.is_nested and not (labelled or (target.strict and (named or hinted))):
        return 0
    is_date = target.name.endswith("_at")
    if not (named or hinted or target.telling) or column.share(lambda value: value.startswith("http")) > 0.5:
        return 0
    if column.share(_NUMBER.fullmatch) > 0.5 and not (is_date and (named or hinted)):
        # Codes are numbers too. Only a count, which has no look of its own, is taken for one.
        return 2 * (named and not target.fits)
    share = column.share(target.fits) if target.fits else column.share(lambda value: re.search(r"\d", value))
    if is_date and column.share(MONTH_AND_DAY.fullmatch) == 1:
        share = 1
    if named or (hinted and is_date):
        share = max(share, 0.6 * column.share(lambda value: _is_readable(kind, target, value)))
    if named and share >= 0.3:
        score = 1.6 + 0.4 * labelled + 1.5 * share
    elif hinted and share >= 0.5:
        score = 0.6 + 1.5 * share
    elif target.telling and share >= max(target.telling, 0.4):
        score = 1.5 * share
    else:
        return 0
    if is_date:
        score += 0.2 * column.share(re.compile(r"20\d\d\D").search) - max(map(len, column.filled)) / 500
        score += 0.2 * any(map(_FIRST_DATE.search, names)) - 0.4 * any(map(_LATER_DATE.search, names))
    return max(score + column.bias + len(column.filled) / len(column.values), 0.01)


def _is_readable(kind: Kind, target: Target, text: str) -> bool:
    """Looser than `fits`, for a column whose name has already said what it is."""
    now = timezone.localtime()
    if target.name.endswith("_at"):
        return len(text) < 60 and read_date(text, now) is not None
    if target.name != kind.text_field and target.name not in kind.many and (len(text) > 80 or "\n" in text):
        return False
    return not target.strict or kind.read({target.name: text}, now) != kind.read({}, now)
