"""Turns text into the tokens that both engines index under a whitespace analyser.

Latin is cut into words. A run of Chinese becomes its overlapping pairs, between its first and last character alone:
`3年经验` gives `3 年 年经 经验 验`. So a phrase of tokens matches exactly where the substring occurs, also next to
Latin, and one character is found as a prefix. A line break becomes a token, so no phrase crosses lines or tags.

A whole batch goes through NumPy at once, which takes a fraction of the time of a regular expression.
"""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from search.clauses import Phrase, Prefix

# Scripts written without spaces: Han, kana and Hangul.
UNSPACED = "\u3005-\u3007\u3041-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7a3\uf900-\ufaff\U00020000-\U0003ffff"
LONGEST_WORD = 60

# What a character is. GAP is between words, MARK is a token of its own, and COMPOUND needs its neighbours to fold.
UNSEEN, GAP, LETTER, HAN, MARK, COMPOUND = range(6)
END_OF_TEXT, LINE_BREAK = "\0", "\n"

_is_unspaced = re.compile(f"[{UNSPACED}]").match
# Filled in as characters are met: doing all of Unicode would take a second.
_folded = np.zeros(0x110000, np.uint32)
_classes = np.zeros(0x110000, np.uint8)
# Folded text has no capitals, so they can stand for the signs in C++, C# and .NET. Each pattern starts with its
# sign, which lets `re` skip ahead.
_SIGNS = (
    (re.compile(r"\+\+(?<=[a-z]\+\+)"), "PP "),
    (re.compile(r"#(?<=[cfj]#)(?<![a-z0-9][cfj]#)"), "S "),
    (re.compile(r"\.net(?![a-z])"), " Dnet "),
)


def fold(text: str) -> str:
    """Lower case and normal width, character for character."""
    points = _points(text)
    _classify(points)
    return _text(_folded[points])


def analyse(texts: Sequence[str]) -> list[str]:
    """Each text's tokens, with spaces between them."""
    if not texts:
        return []
    texts = list(texts)
    points = _points(END_OF_TEXT.join(texts))
    ends = np.flatnonzero(points == ord(END_OF_TEXT))
    if len(ends) >= len(texts):
        return analyse([text.replace(END_OF_TEXT, " ") for text in texts])
    compound = np.flatnonzero(_classify(points) == COMPOUND)
    if compound.size:
        for index in np.unique(np.searchsorted(ends, compound)).tolist():
            texts[index] = unicodedata.normalize("NFKC", fold(texts[index]))
        points = _points(END_OF_TEXT.join(texts))
        _classify(points)
    joined = _text(_folded.take(points))
    for sign, letters in _SIGNS:
        joined = sign.sub(letters, joined)
    return _spell_out(_points(joined)).split(END_OF_TEXT)


def matching(field: str, text: str) -> Phrase | Prefix | None:
    """What finds this text in a field. None if it holds nothing but punctuation."""
    tokens = analyse([" ".join(text.split())])[0].split()
    if not tokens:
        return None
    first = tokens[0]
    # In a record the run may go on to either side, and then has no lone character there.
    tokens = tokens[bool(_is_unspaced(first)) : -1 if _is_unspaced(tokens[-1]) else None]
    return Phrase(field, tuple(tokens)) if tokens else Prefix(field, first)


def _spell_out(points: NDArray[np.uint32]) -> str:
    """Write each Chinese character as itself, a space and itself again, with a space wherever the class changes."""
    classes = _classify(points)
    classes[classes == COMPOUND] = LETTER
    written = np.full((len(points), 4), ord(" "), np.uint32)
    written[:, 1] = written[:, 3] = points
    written[np.flatnonzero(points == ord(LINE_BREAK)), 1] = ord("|")
    kept = np.empty((len(points), 4), bool)
    kept[:1, 0] = False
    kept[1:, 0] = (classes[1:] != classes[:-1]) | (classes[1:] == MARK)
    kept[:, 1] = (classes != GAP) & ~_overlong(classes)
    kept[:, 2] = kept[:, 3] = classes == HAN
    return _text(np.compress(kept.ravel(), written.ravel()))


def _overlong(classes: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """The letters past `LONGEST_WORD` in a word, which the engines would each treat in their own way."""
    edges = np.flatnonzero(np.diff(classes == LETTER, prepend=False, append=False)).reshape(-1, 2)
    result = np.zeros(len(classes), bool)
    for start, end in edges[edges[:, 1] - edges[:, 0] > LONGEST_WORD].tolist():
        result[start + LONGEST_WORD : end] = True
    return result


def _classify(points: NDArray[np.uint32]) -> NDArray[np.uint8]:
    classes = _classes.take(points)
    if classes.all():
        return classes
    for point in np.unique(points[classes == UNSEEN]).tolist():
        # In this order, so that another thread never finds a class without its character.
        _folded[point], _classes[point] = _describe(chr(point))
    return _classes.take(points)


def _describe(character: str) -> tuple[int, int]:
    if character in (END_OF_TEXT, LINE_BREAK):
        return ord(character), MARK
    normal = unicodedata.normalize("NFKC", character)
    if unicodedata.combining(normal[0]):
        return ord(character), COMPOUND
    if not any(map(str.isalnum, normal)):
        return ord(normal[0]), GAP
    if len(normal) > 1:
        # ™ would otherwise become part of the word before it.
        return (ord(" "), GAP) if character in "™℠" else (ord(character), COMPOUND)
    return ord(normal.lower()[0]), HAN if _is_unspaced(normal) else LETTER


def _points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "replace"), "<u4")


def _text(points: NDArray[np.uint32]) -> str:
    return str(points.data, "utf-32-le")
