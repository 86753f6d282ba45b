"""Turns a batch of rows into drafts. This touches no database, so any process can do it."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

import orjson
from django.utils.translation import gettext as _

from records.dates import read_date
from records.drafts import Draft, add_sketches, make_draft, raw_of
from records.errors import Rejected
from records.kinds import Raw
from records.tables.cleaning import clean, clean_text, without_markup
from records.tables.columns import EXTRA, SKIP, is_own_export
from records.tables.date_styles import holds_dates, plain_date
from records.tables.formats.sheet import MAX_CELL_LENGTH, too_long
from records.tables.layout import is_link
from records.tables.summary import Reject, Summary
from records.tables.table import Batch, Plan

_ORIGIN = ("id", "closed_at", "original")
_PINNED = re.compile(r'"pinned_to": ?"(-?\d{1,19})"')
_FOOTNOTE = re.compile(
    r"#|[合总小]计|共 ?\d+|备?注[:：]|说明[:：]|(?:数据)?来源[:：]|(?:制表|导出)(?:人|时间|日期)"
    r"|(?:grand |sub)?totals?\b(?! rewards)|(?:source|notes?):|(?:generated|exported) (?:on|by|at)|\(?\d+ rows",
    re.IGNORECASE,
)


class Origin(NamedTuple):
    id: int
    closed_at: datetime | None
    # The key of a record in the group where an admin had put this one.
    pinned_to: int | None
    # Whether the row carried what the source wrote.
    is_whole: bool


@dataclass
class Converted:
    plan: Plan
    progress: float
    drafts: list[Draft] = field(default_factory=list)
    rejects: list[Reject] = field(default_factory=list)
    # By each draft's key, if the table is Gleanery's own export.
    origins: dict[int, Origin] = field(default_factory=dict)
    summary: Summary = field(default_factory=Summary)


def convert(batch: Batch) -> Converted:
    converter, shared = _Converter(batch.plan), set(batch.shared)
    result = Converted(batch.plan, batch.progress)
    for index, (number, cells, fault) in enumerate(batch.lines):
        try:
            if fault:
                raise Rejected(fault)
            cells = converter.fit(cells)
            draft = converter.draft(cells, owns_link=index not in shared)
        except Rejected as error:
            result.rejects.append(Reject(batch.plan.sheet, number, str(error), [cell[:10_000] for cell in cells]))
            continue
        result.drafts.append(draft)
        if converter.is_own:
            result.origins[draft.key] = converter.origin(cells)
    add_sketches(batch.plan.kind, result.drafts)
    result.summary.count_read(batch.plan.kind, result.drafts, result.rejects)
    return result


class _Converter:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.kind, self.width = plan, plan.kind, len(plan.columns)
        self.targets = {target.name: target for target in plan.kind.layout.all_targets}
        self.headers = {column.target: column.name for column in plan.columns}
        self.places = {column.header: column.number - 1 for column in plan.columns}
        self.is_own = is_own_export(list(self.places))
        self.fields = [(c.number - 1, c.target) for c in plan.columns if c.target not in (EXTRA, SKIP, "original")]
        kept = {EXTRA, *(name for name, target in self.targets.items() if target.kept)}
        self.extras = [(column.number - 1, column.name) for column in plan.columns if column.target in kept]
        self.dates = [target for _index, target in self.fields if holds_dates(target)]

    def draft(self, cells: list[str], *, owns_link: bool) -> Draft:
        if "original" in self.headers and cells[self.places["original"]]:
            return self._restore(cells)
        raw: Raw = {}
        for index, name in self.fields:
            if value := clean(cells[index]):
                if type(value) is list and name not in self.kind.many:
                    value = ("\n" if name == self.kind.text_field else " ").join(value)
                raw[name] = value
        extra = {name: text for index, name in self.extras if (text := clean_text(cells[index]))}
        if len(raw) + len(extra) < self.width / 2 and "url" not in raw and _FOOTNOTE.match(str(raw.get("title", ""))):
            raise Rejected(_("it is a note or a total, not a record"))
        for name in self.dates:
            if isinstance(day := raw.get(name), str):
                raw[name] = plain_date(day, self.plan.date_order)
        if link := str(raw.pop("url", "")):
            if owns_link and (link.startswith("http") or is_link(link)):
                raw["url"] = link if link[0] in "hH" else f"https://{link.removeprefix('//')}"
            else:
                extra[self.headers["url"]] = link
        self.kind.layout.assemble(raw, self.headers)
        if main := raw.get(self.kind.text_field):
            raw[self.kind.text_field] = without_markup(str(main))
        source = str(raw.get("source", self.plan.source))[:200]
        as_of = self._moment(str(raw.get("as_of", ""))) or self.plan.as_of
        return make_draft(self.kind, raw, source=source, as_of=as_of, extra=extra)

    def origin(self, cells: list[str]) -> Origin:
        id_, closed_at, original = (cells[self.places[name]] if name in self.places else "" for name in _ORIGIN)
        pinned_to = int(found[1]) if (found := _PINNED.search(original)) else None
        return Origin(
            int(id_) if id_.isdecimal() and len(id_) < 18 else 0, self._moment(closed_at), pinned_to, bool(original)
        )

    def _moment(self, text: str) -> datetime | None:
        moment = read_date(text, self.plan.as_of) if text else None
        return moment and moment.astimezone(self.plan.as_of.tzinfo)

    def fit(self, cells: list[str]) -> list[str]:
        """Missing cells at the end are empty. Surplus ones come of unquoted commas, and are mended where it is sure."""
        if max(map(len, cells)) > MAX_CELL_LENGTH:
            raise Rejected(too_long())
        if len(cells) == self.width:
            return cells
        if len(cells) == 1 and self.width > 2:
            raise Rejected(self._misfit(cells))
        if not any(map(str.strip, cells[self.width :])):
            return (cells + [""] * self.width)[: self.width]
        inner = [(index, self.targets.get(name)) for index, name in self.fields if index < self.width - 1]
        # If the last column before the surplus still holds what it should, nothing has shifted up to there.
        index, target = inner[-1] if inner else (0, None)
        if target and target.strict and target.fits and target.fits(clean_text(cells[index])):
            return [*cells[: self.width - 1], ",".join(cells[self.width - 1 :])]
        raise Rejected(self._misfit(cells))

    def _misfit(self, cells: list[str]) -> str:
        return _("the table has %(width)s columns, and this has %(count)s") % {"width": self.width, "count": len(cells)}

    def _restore(self, cells: list[str]) -> Draft:
        """A row of Gleanery's own export carries what its source wrote."""
        row = {name: cells[index] for name, index in self.places.items()}
        try:
            original, extra = orjson.loads(row["original"]), orjson.loads(row.get("extra") or "{}")
            as_of = self._moment(original["as_of"]) or self.plan.as_of
            raw = raw_of(self.kind, row | {"raw": original["fields"]})
            source, first_seen = row["source"][:200] or self.plan.source, original.get("first_seen")
            return make_draft(self.kind, raw, source=source, as_of=as_of, extra=extra, first_seen=first_seen)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise Rejected(_("its `original` or `extra` is not as Gleanery exported it")) from error
