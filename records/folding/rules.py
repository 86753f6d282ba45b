"""What a kind must say for its records to be folded, and the sketch of a record that its rules compare."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple

from records.hashing import hash64

if TYPE_CHECKING:
    from records.folding.shingles import Shingles

# Only the start of a text is compared, which bounds the cost of a pair.
TEXT_LENGTH = 20_000
TITLE_LENGTH = 300
# Under this many bytes of letters (40 Chinese characters), a text is too little to tell one record from another.
LITTLE_TEXT = 120
# Bits of 256. Up to the first, texts are the same; past the second, they are unrelated.
SAME_DISTANCE = 20
UNRELATED_DISTANCE = 108


class Reason(StrEnum):
    TEXT = "text"
    OVERLAP = "overlap"
    RETITLED = "retitled"
    DETAILS = "details"
    ADMIN = "admin"


class Overlap(NamedTuple):
    """The shingles that two texts share, as a part of the shorter text, and as a part of both together."""

    of_shorter: float
    of_both: float


@dataclass(frozen=True)
class Sameness:
    # Every column that the rules read, beside the text.
    columns: tuple[str, ...]
    # Gives the block, which all copies have in common, and further traits for `judge`. None: never fold this row.
    # The second argument is the whole text if there is little of it, and otherwise None.
    describe: Callable[[Mapping[str, Any], str | None], tuple[str, Any] | None]
    # Why two records of one block are copies, or None. Their order must not matter.
    judge: Callable[[Sketch, Sketch], Reason | None]
    # True where a block says too little to look a text up by, so that bands of the text are used from the start.
    by_text: bool = False


@dataclass(slots=True)
class Sketch:
    block: str
    traits: Any
    text: str
    # None where there is little text.
    fingerprint: bytes | None
    # The look-up keys: of the block, and of the text within the block.
    key: int
    by_text: bool
    _band_keys: list[int] | None = field(default=None, compare=False)
    _shingles: Shingles | None = field(default=None, compare=False)

    def __reduce__(self) -> tuple[type[Sketch], tuple[Any, ...]]:
        return Sketch, (self.block, self.traits, self.text, self.fingerprint, self.key, self.by_text, self._band_keys)

    def band_keys(self) -> list[int]:
        if self._band_keys is None:
            parts = (
                [*_math().bands(self.shingles()), self.fingerprint]
                if self.fingerprint
                else [repr(self.traits).encode()]
            )
            self._band_keys = [hash64(self.key.to_bytes(8, signed=True) + part) for part in parts]
        return self._band_keys

    def shingles(self) -> Shingles:
        if self._shingles is None:
            self._shingles = _math().shingles(_math().letters(self.text))
        return self._shingles

    def distance(self, other: Sketch) -> int:
        if self.fingerprint == other.fingerprint or not (self.fingerprint and other.fingerprint):
            return 0
        return _math().distance(self.fingerprint, other.fingerprint)

    def overlap(self, other: Sketch) -> Overlap:
        """SimHash settles the clear cases, and only the doubtful ones are counted."""
        distance = self.distance(other)
        if distance <= SAME_DISTANCE:
            return Overlap(1, 1)
        if distance > UNRELATED_DISTANCE:
            return Overlap(0, 0)
        mine, theirs = self.shingles(), other.shingles()
        shared = _math().count_shared(mine, theirs)
        return Overlap(shared / min(len(mine), len(theirs)), shared / (len(mine) + len(theirs) - shared))


def take_fingerprints(texts: Sequence[str | None]) -> list[bytes | None]:
    """None for each that is too little."""
    long = {place: text[:TEXT_LENGTH] for place, text in enumerate(texts) if text and len(text) >= LITTLE_TEXT // 3}
    found = {}
    if long:
        # One step at a time over all texts: each step's code then stays in the processor's caches.
        math = _math()
        letters = {place: data for place, text in long.items() if len(data := math.letters(text)) >= LITTLE_TEXT}
        features = list(map(math.shingles, letters.values()))
        found = dict(zip(letters, map(math.fingerprint, features), strict=True))
    return list(map(found.get, range(len(texts))))


def make_sketch(name: str, sameness: Sameness, row: Mapping[str, Any], text: str | None) -> Sketch | None:
    """`row` holds the rules' columns and the fingerprint."""
    text, fingerprint = (text or "")[:TEXT_LENGTH], row["fingerprint"] and bytes(row["fingerprint"])
    described = sameness.describe(row, None if fingerprint else "".join(filter(str.isalnum, plain(text))))
    if described is None:
        return None
    block, traits = described
    return Sketch(block, traits, text, fingerprint, hash64(f"{name}\n{block}"), sameness.by_text and bool(fingerprint))


def plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()


@cache
def _math() -> ModuleType:
    """Every command imports this module, and most never need NumPy."""
    return import_module("records.folding.shingles")
