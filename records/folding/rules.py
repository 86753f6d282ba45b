"""What a kind must say for its records to be folded, and the sketch of a record that its rules compare."""

import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache
from importlib import import_module
from string import ascii_letters
from types import ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple

from records.hashing import hash64

if TYPE_CHECKING:
    from records.folding.shingles import Shingles
    from records.kinds import Kind

# Only the start of a text is compared, which bounds the cost of a pair.
TEXT_LENGTH = 20_000
TITLE_LENGTH = 300
# Under this many bytes of letters (40 Chinese characters), a text is too little to tell one record from another.
LITTLE_TEXT = 120
# Bits of 256. Up to the first, texts are the same; past the second, they are unrelated.
SAME_DISTANCE = 20
UNRELATED_DISTANCE = 108
# All bytes but those that begin a Chinese character in UTF-8, and all but a to z.
_NOT_CHINESE = bytes(set(range(256)) - set(range(0xE4, 0xEA)))
_NOT_LATIN = bytes(set(range(256)) - set(ascii_letters.encode()))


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
    """Most records never meet a candidate, so their text is fingerprinted only once they do."""

    block: str
    traits: Any
    text: str
    has_little_text: bool
    # The look-up keys: of the block, and of the text within the block.
    key: int
    by_text: bool
    _band_keys: list[int] | None = field(default=None, compare=False)
    _fingerprint: bytes | None = field(default=None, compare=False)
    _shingles: Shingles | None = field(default=None, compare=False)

    def __reduce__(self) -> tuple[type[Sketch], tuple[Any, ...]]:
        # Without the shingles, which are several times the size of the text.
        return Sketch, tuple(getattr(self, name) for name in self.__slots__ if name != "_shingles")

    def band_keys(self) -> list[int]:
        if self._band_keys is None:
            parts = (
                [repr(self.traits).encode()]
                if self.has_little_text
                else [*_math().bands(self.shingles()), self.fingerprint()]
            )
            self._band_keys = [hash64(self.key.to_bytes(8, signed=True) + part) for part in parts]
        return self._band_keys

    def shingles(self) -> Shingles:
        if self._shingles is None:
            self._shingles = _math().shingles(_math().letters(self.text))
        return self._shingles

    def fingerprint(self) -> bytes:
        if self._fingerprint is None:
            self._fingerprint = _math().fingerprint(self.shingles())
        return self._fingerprint

    def distance(self, other: Sketch) -> int:
        if self.has_little_text or other.has_little_text or self.text == other.text:
            return 0
        return _math().distance(self.fingerprint(), other.fingerprint())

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


def make_sketch(kind: Kind, row: Mapping[str, Any]) -> Sketch | None:
    """`row` holds the text and the rules' columns. None: it is never folded."""
    if not kind.sameness:
        return None
    text = (row[kind.text_field] or "")[:TEXT_LENGTH]
    is_little = _is_little(text)
    described = kind.sameness.describe(row, "".join(filter(str.isalnum, plain(text))) if is_little else None)
    if described is None:
        return None
    block, traits = described
    by_text = kind.sameness.by_text and not is_little
    return Sketch(block, traits, text, is_little, hash64(f"{kind.name}\n{block}"), by_text)


def _is_little(text: str) -> bool:
    if len(text) < LITTLE_TEXT // 3:
        return True
    # Counting the plain letters at its start nearly always settles it, in a tenth of the time.
    if 3 * len(text[:LITTLE_TEXT].encode("utf-8", "replace").translate(None, _NOT_CHINESE)) >= LITTLE_TEXT:
        return False
    latin = text[: 3 * LITTLE_TEXT].encode("ascii", "ignore").translate(None, _NOT_LATIN)
    return len(latin) < LITTLE_TEXT and len(_math().letters(text)) < LITTLE_TEXT


def plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()


@cache
def _math() -> ModuleType:
    """Every command imports this module, and most never need NumPy."""
    return import_module("records.folding.shingles")
