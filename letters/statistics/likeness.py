"""Puts near-identical letters into groups, as they are stored. Nothing is hidden: each still counts.

A letter is compared with the first letter of each wording that shares a band of min-hashes with it, so with at most
eight. One that is like none of them starts a wording of its own.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from letters.kind import KIND
from letters.models import Band, Letter
from records import bulk, outbox
from records.folding import shingles
from records.hashing import hash64

# The share of all their shingles that two letters must have in common.
SHARED = 0.7
# In bytes of letters. A question shorter than the first, such as 见附件, is read with its title. In a text shorter
# than the second a number can be the whole point, as with a bus route, so all but telephone numbers must agree.
TELLING, LONG = 60, 150
LONGEST = 20_000


@dataclass(frozen=True)
class _Wording:
    features: shingles.Shingles
    bands: list[int]

    def is_like(self, other: _Wording) -> bool:
        shared = shingles.count_shared(self.features, other.features)
        return shared >= SHARED * (len(self.features) + len(other.features) - shared)


def group_alike(rows: Sequence[dict[str, Any]]) -> None:
    """Sets `alike` in rows that are about to be written, and in the stored letters that they turn out to be like."""
    wordings = {row["id"]: _wording(row) for row in rows}
    _release(wordings)
    wanted = {band for wording in wordings.values() for band in wording.bands}
    owners: dict[int, int] = dict(bulk.select(Band, ("id", "alike"), "id", wanted))
    firsts = _firsts(set(owners.values()) - set(wordings)) | wordings
    added, joined = [], {}
    for id_, wording in wordings.items():
        candidates = sorted({owners[band] for band in wording.bands if band in owners})
        if id_ in candidates:
            continue
        if like := next((one for one in candidates if one in firsts and wording.is_like(firsts[one])), None):
            joined[id_] = like
            continue
        # The bands of a wording whose letters have all been deleted are free again.
        free = [band for band in dict.fromkeys(wording.bands) if owners.get(band) not in firsts]
        if taken := [band for band in free if band in owners]:
            Band.objects.filter(id__in=taken).delete()
        owners |= dict.fromkeys(free, id_)
        added += [{"id": band, "alike": id_} for band in free]
    bulk.insert(Band, added)
    followed = {alike for id_, alike in bulk.select(Letter, ("id", "alike"), "alike", wordings) if id_ not in wordings}
    followed |= set(joined.values())
    for row in rows:
        row["alike"] = joined.get(row["id"], row["id"] if row["id"] in followed else None)
    for ids in bulk.chunks(followed - set(wordings)):
        _move(Letter.objects.filter(id__in=ids, alike=None), None)


def _wording(row: Mapping[str, Any]) -> _Wording:
    text = (row["question"] or "")[:LONGEST]
    if len(data := shingles.letters(text)) < TELLING:
        data = shingles.letters(text := f"{row['title'][:LONGEST]} {text}")
    numbers = " ".join(sorted(set(re.findall(r"(?<!\d)\d{1,6}(?!\d)", text)))).encode() if len(data) < LONG else b""
    features = shingles.shingles(data)
    return _Wording(features, [hash64(band + numbers) for band in shingles.bands(features)] if data else [])


def _release(wordings: Mapping[int, _Wording]) -> None:
    """A first letter that has been reworded leaves its old wording to the next letter that has it."""
    held = defaultdict(set)
    for band, id_ in bulk.select(Band, ("id", "alike"), "alike", wordings):
        held[id_].add(band)
    for id_ in (id_ for id_, bands in held.items() if not bands <= set(wordings[id_].bands)):
        others = Letter.objects.filter(alike=id_).exclude(id=id_)
        if heir := others.order_by("id").values_list("id", flat=True).first():
            Band.objects.filter(alike=id_).update(alike=heir)
            _move(others, heir)
        else:
            Band.objects.filter(alike=id_).delete()


def _firsts(groups: set[int]) -> dict[int, _Wording]:
    """The wording of each group's first letter or, if that was deleted, of its oldest."""
    letters, found = Letter.objects.values("id", "title", "question"), dict[int, _Wording]()
    for ids in bulk.chunks(groups):
        found |= {row["id"]: _wording(row) for row in letters.filter(id__in=ids)}
    for group in groups - set(found):
        if row := letters.filter(alike=group).order_by("id").first():
            found[group] = _wording(row)
    return found


def _move(letters: Any, alike: int | None) -> None:
    """Into that group, or with None each into its own."""
    found = dict(letters.values_list("id", "group"))
    bulk.update(Letter, [{"id": id_, "alike": alike or id_} for id_ in found])
    outbox.mark(KIND, found.values())
