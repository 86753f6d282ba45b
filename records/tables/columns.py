"""Works out what each column holds, from its header and its cells."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from django.utils.translation import gettext as _

from records.errors import UserError
from records.kinds import Kind
from records.rows import row_fields
from records.tables.cleaning import clean_text
from records.tables.formats.sheet import Line
from records.tables.headers import is_hinted, is_named, is_ruled_out, squeeze
from records.tables.layout import Target, is_link

EXTRA, SKIP = "extra", "skip"
# Columns of Gleanery's own exports that are taken as they are.
_RESTORED = ("source", "closed_at", "original")
BY_HEADER, BY_CONTENT, BY_USER = "header", "content", "choice"
# Pairs of a column, by its header or its number, and what it holds.
Choices = Sequence[Sequence[str]]
# Of each column, and of a very wide table in all.
_CELLS_JUDGED, _ALL_CELLS_JUDGED = 200, 20_000


@dataclass
class Column:
    number: int
    header: str
    # The header, made unique, or a stand-in for a missing one.
    name: str
    examples: list[str]
    target: str = EXTRA
    reason: str = ""


def is_own_export(header: Sequence[str]) -> bool:
    return {"id", "source", "title", "duplicate_of"} <= set(header)


def understand(kind: Kind, header: list[str], sample: list[Line], choices: Choices) -> list[Column]:
    cells = [
        [clean_text(line.cells[index]) if index < len(line.cells) else "" for line in sample]
        for index in range(len(header))
    ]
    columns, seen = [], Counter[str]()
    for index, text in enumerate(header):
        name = text.replace("\0", "")[:200] or f"Column {index + 1}"
        seen[name] += 1
        examples = [" ".join(cell[:60].split()) for cell in list(dict.fromkeys(filter(None, cells[index])))[:3]]
        columns.append(Column(index + 1, text, name if seen[name] == 1 else f"{name} ({seen[name]})", examples))
    for reference, target in choices:
        column, target = _resolve(kind, columns, reference, target)
        column.target, column.reason = target, BY_USER
    _check_choices(columns)
    if is_own_export(header):
        _take_own(kind, columns)
    else:
        _assign(kind, columns, cells)
    return columns


def _assign(kind: Kind, columns: list[Column], cells: list[list[str]]) -> None:
    """The best match of all is made first, then the best of the rest."""
    targets, matches = kind.layout.all_targets, []
    for column, values in zip(columns, cells, strict=True):
        filled = list(filter(None, values))
        if not column.reason and _counts_rows(column, filled):
            column.target, column.reason = SKIP, BY_CONTENT
        if column.reason:
            continue
        judged = filled[:: max(1, len(filled) // min(_CELLS_JUDGED, _ALL_CELLS_JUDGED // len(columns)))]
        # Between equals, prefer the column that says more: a search keyword looks like a title, but seldom changes.
        fullness, variety = 0.3 * len(filled) / max(len(values), 1), 0.2 * len(set(filled)) / max(len(values), 1)
        for rank, target in enumerate(targets):
            score, reason = _score(target, column.header, judged)
            if score:
                # Of two dates the first is the likelier, however little it changes.
                merit = score + fullness + (0 if target.name.endswith("_at") else variety)
                matches.append((-merit, column.number, rank, reason))
    taken = {column.target for column in columns}
    for _merit, number, rank, reason in sorted(matches):
        column, target = columns[number - 1], targets[rank]
        if not column.reason and target.name not in taken:
            column.target, column.reason = target.name, reason
            taken.add(target.name)
    for target in targets:
        for column in columns:
            if column.target == target.name and target.unless in taken and column.reason != BY_USER:
                column.target, column.reason = EXTRA, ""


def _score(target: Target, header: str, cells: list[str]) -> tuple[float, str]:
    named = is_named(target, header)
    if not cells:
        return 0.4 * named, BY_HEADER
    if not named and is_ruled_out(target, header):
        return 0, ""
    if target.name != "url" and sum(map(is_link, cells)) > 0.8 * len(cells):
        return 0, ""
    hinted = is_hinted(target, header)
    if not (named or hinted or target.telling):
        return 0, ""
    share = sum(bool(target.fits(cell)) for cell in cells) / len(cells) if target.fits else 0.7
    if named and target.strict and share < 0.1:
        # Links to companies are no address of a record, whatever the header says.
        return 0 if target.name == "url" else 0.3, BY_HEADER
    if named:
        return 1.6 + 1.5 * share + 0.5 * (squeeze(header) == squeeze(target.name)), BY_HEADER
    if hinted and share >= min(0.3, target.telling or 1):
        return 0.6 + 1.5 * share, BY_HEADER
    return 1.5 * share if 0 < target.telling <= share else 0, BY_CONTENT


def _counts_rows(column: Column, cells: list[str]) -> bool:
    """A row number would make a row without an address a new record each time that it moves."""
    name = squeeze(column.header)
    if not re.fullmatch(r"|unnamed\d*|index|idx|序号|行号|no|row|rowno|rownumber", name):
        return False
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 9]
    steps = sum(after == before + 1 for before, after in pairwise(numbers))
    return len(numbers) > 0.9 * len(cells) and (bool(name) or steps >= (len(numbers) - 1) / 2)


def _take_own(kind: Kind, columns: list[Column]) -> None:
    """What Gleanery derived is left out, to be derived again."""
    headers = {column.header for column in columns}
    if kind.text_field not in headers:
        raise UserError(_("It is an export of another kind of record."))
    own = {*row_fields(kind), "original"} - (set() if "original" in headers else {"extra"})
    for column in columns:
        if column.header in own and not column.reason:
            taken = {other.target for other in columns}
            free = (target for target in kind.layout.all_targets if not target.kept and target.name not in taken)
            named = next((target.name for target in free if is_named(target, column.header)), SKIP)
            column.target, column.reason = column.header if column.header in _RESTORED else named, BY_HEADER


def target_names(kind: Kind) -> list[str]:
    return [*(target.name for target in kind.layout.all_targets), EXTRA, SKIP]


def read_choices(texts: Sequence[str]) -> Choices:
    """From `公司=company,3=salary`, or `title,company,,salary` for the columns in order."""
    parts = [part.strip() for text in texts for part in re.split("[,，]", text)]
    pairs = (part.rpartition("=") if "=" in part else (str(n), "", part) for n, part in enumerate(parts, 1) if part)
    return [(column.strip(), target.strip()) for column, _sign, target in pairs]


def _resolve(kind: Kind, columns: list[Column], reference: str, target: str) -> tuple[Column, str]:
    names = target_names(kind)
    if target not in names and reference in names:
        reference, target = target, reference
    if target not in names:
        raise UserError(f"There is no field {target!r}. Choose from: {', '.join(names)}.")
    by_number = [column for column in columns if str(column.number) == reference]
    if found := by_number or [column for column in columns if column.name.lower() == reference.lower()]:
        return found[0], target
    listed = ", ".join(f"{column.number} {column.header}".strip() for column in columns)
    raise UserError(_("It has no column %(name)r. Its columns are: %(all)s.") % {"name": reference, "all": listed})


def _check_choices(columns: list[Column]) -> None:
    for target, count in Counter(column.target for column in columns).items():
        if count > 1 and target not in (EXTRA, SKIP):
            raise UserError(_("More than one column is chosen for %(field)s.") % {"field": target})
