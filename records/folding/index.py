"""Finds the few stored records that a record could be a copy of.

A block holds a fixed number of records. Later ones are filed under bands of their text, which are bounded too, so
no input makes the number of comparisons for one record grow.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from records import bulk
from records.folding.rules import TEXT_LENGTH, Sketch, make_sketch
from records.kinds import Kind
from records.models.folding import FoldKey

BLOCK_SIZE = 16
BAND_SIZE = 6
_OVERFLOWED = 0


class Index:
    """The part of the stored keys that one batch can reach, read in a few queries."""

    def __init__(self, kind: Kind, batch: Mapping[int, Sketch], last_group: int | None = None) -> None:
        self.kind = kind
        self.sketches = dict(batch)
        # The group of each stored candidate, and which of them have no reason for being folded yet.
        self.groups: dict[int, int] = {}
        self.unexplained: set[int] = set()
        self._last_group = last_group
        self._filed: dict[int, list[int]] = defaultdict(list)
        self._overflowed: set[int] = set()
        self._added: list[tuple[int, int]] = []

        arriving = Counter(sketch.key for sketch in batch.values() if not sketch.by_text)
        self._load(arriving)
        crowded = self._overflowed | {key for key, n in arriving.items() if n + len(self._filed[key]) > BLOCK_SIZE}
        self._load({key for each in batch.values() if each.by_text or each.key in crowded for key in each.band_keys()})

    def add(self, id_: int) -> list[int]:
        """File a record of the batch, and return those that were filed with it before."""
        sketch = self.sketches[id_]
        block = [] if sketch.by_text else self._filed[sketch.key]
        found = list(block)
        if not sketch.by_text and sketch.key not in self._overflowed:
            if self._file(sketch.key, id_, BLOCK_SIZE):
                return found
            self._overflowed.add(sketch.key)
            self._added.append((sketch.key, _OVERFLOWED))
        for key in sketch.band_keys():
            found += self._filed[key]
            self._file(key, id_, BAND_SIZE)
        return list(dict.fromkeys(found))

    def save(self) -> None:
        bulk.insert(FoldKey, [{"kind": self.kind.name, "hash": key, "record": id_} for key, id_ in self._added])

    def _file(self, key: int, id_: int, size: int) -> bool:
        filed = self._filed[key]
        if id_ not in filed and len(filed) < size:
            filed.append(id_)
            self._added.append((key, id_))
        return id_ in filed

    def _load(self, keys: Iterable[int]) -> None:
        entries = sorted(bulk.select(FoldKey, ("record", "hash"), "hash", keys))
        for row in read_rows(self.kind, {id_ for id_, _ in entries} - self.groups.keys() - {_OVERFLOWED}):
            if (self._last_group is None or row["group"] <= self._last_group) and (sketch := row["sketch"]):
                self.sketches[row["id"]], self.groups[row["id"]] = sketch, row["group"]
                if not row["fold_reason"]:
                    self.unexplained.add(row["id"])
        for id_, key in entries:
            if id_ == _OVERFLOWED:
                self._overflowed.add(key)
            elif id_ in self.groups:
                self._filed[key].append(id_)


def read_rows(kind: Kind, ids: Iterable[int]) -> list[dict[str, Any]]:
    """Stored records' place in their groups, each with its `sketch`."""
    if not kind.sameness:
        return []
    columns = ("id", "group", "pinned", "fold_reason", kind.text_field, *kind.sameness.columns)
    rows: list[dict[str, Any]] = []
    for chunk in bulk.chunks(ids):
        wanted = f"WHERE id IN ({bulk.places(chunk)})"
        rows += bulk.query(kind.model, columns, wanted, chunk, longest={kind.text_field: TEXT_LENGTH})
    for row in rows:
        row["sketch"] = make_sketch(kind, row)
    return rows


def forget(kind: Kind, leaving: Mapping[int, int]) -> set[int]:
    """Drop the keys of these records, given with their groups. Returns the groups that have other records."""
    staying: dict[int, int] = {}
    for id_, group in bulk.select(kind.model, ("id", "group"), "group", set(leaving.values())):
        if id_ not in leaving:
            staying[group] = min(id_, staying.get(group, id_))
    for chunk in bulk.chunks(leaving):
        FoldKey.objects.filter(kind=kind.name, record__in=chunk).delete()
    # In a large group only the first few records have keys, and they may be the ones that left.
    heirs = {row["id"]: row["sketch"] for row in read_rows(kind, staying.values()) if row["sketch"]}
    index = Index(kind, heirs)
    for id_ in heirs:
        index.add(id_)
    index.save()
    return set(staying)
