"""Finds the skills that a text names, by a dictionary."""

import re
import unicodedata
from collections import defaultdict
from functools import lru_cache
from pathlib import Path

from records.folding.rules import plain

# Requirements come well within this.
TEXT_LENGTH = 50_000
# The small letters of Latin-1: an accent does not end a word, so Excelência does not name Excel.
_LETTER = "[a-zß-öø-ÿ]"
_ONLY_LETTERS = bytes(code if re.match(_LETTER, chr(code)) else 32 for code in range(256))


class Dictionary:
    """One skill a line: `Name`, or `Name = spelling, spelling` to be found by those spellings alone."""

    def __init__(self, source: str) -> None:
        self._rank: dict[str, int] = {}
        # A Latin spelling is tried only if its shortest word is in the text, so their number costs nothing.
        self._latin: dict[bytes, list[tuple[str, str, re.Pattern[str] | None]]] = defaultdict(list)
        # The other spellings, by their first character.
        self._others: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for line in source.splitlines():
            name, _, spellings = (part.strip() for part in line.replace("＝", "=").partition("="))
            if name and not name.startswith("#"):
                self._rank.setdefault(name, len(self._rank))
                for spelling in filter(None, map(str.strip, plain(spellings or name).split(","))):
                    self._add(name, spelling)
        self._words = frozenset(self._latin)
        others = (spelling for some in self._others.values() for _, spelling in some)
        self._any_other = re.compile("|".join(map(re.escape, others)) or "^")

    def _add(self, name: str, spelling: str) -> None:
        words = re.findall(f"{_LETTER}+", spelling)
        if not words:
            self._others[spelling[0]].append((name, spelling))
            return
        start = f"(?<!{_LETTER})" if spelling.startswith(words[0]) else ""
        end = f"(?!{_LETTER})" if spelling.endswith(words[-1]) else ""
        pattern = None if words == [spelling] else re.compile(start + re.escape(spelling) + end)
        self._latin[min(words, key=len).encode("latin-1")].append((name, spelling, pattern))

    def find(self, text: str) -> list[str]:
        """In the dictionary's order. Latin letters match as whole words, in any case, and Chinese anywhere."""
        text = unicodedata.normalize("NFC", text[:TEXT_LENGTH]).lower()
        found = {
            name
            for word in self._words.intersection(text.encode("latin-1", "replace").translate(_ONLY_LETTERS).split())
            for name, spelling, pattern in self._latin[word]
            if not pattern or ((start := text.find(spelling)) >= 0 and pattern.search(text, start))
        }
        # One pass finds them all, but for those that start within another.
        for first in self._others.keys() & "".join(self._any_other.findall(text)):
            for name, spelling in self._others[first]:
                if spelling in text:
                    found.add(name)
        return sorted(found, key=self._rank.__getitem__)


@lru_cache(1)
def parse_dictionary(source: str) -> Dictionary:
    return Dictionary(source)


@lru_cache(1)
def built_in_dictionary() -> str:
    return Path(__file__).with_name("skills.txt").read_text("utf-8")
