"""Splits a source's tags."""

import re
from collections.abc import Iterable
from functools import lru_cache

MAX_TAGS = 100
MAX_TAG_LENGTH = 100
_SEPARATOR = re.compile(r"[,，、;；|\r\n\t]")
_SPACE = re.compile(r"[^\S\n]")
_CHINESE = re.compile(r"[\u4e00-\u9fff]")
_BLANKS = {"", "无", "暂无", "-", "nan", "null", "None", "..."}


def read_tags(texts: Iterable[str]) -> list[str]:
    """Each tag once, in order. A space divides Chinese words, and leaves `Spring Boot` whole."""
    text = "\n".join(texts)[: MAX_TAGS * MAX_TAG_LENGTH]
    pieces = _SEPARATOR.split(text)
    if _SPACE.search(text):
        pieces = [tag for piece in pieces for tag in _split_at_spaces(piece)]
    return list(filter(None, dict.fromkeys(map(_tag, pieces))))[:MAX_TAGS]


@lru_cache(1024)
def _tag(piece: str) -> str:
    tag = piece.strip("[]'\"“” ")
    return "" if tag in _BLANKS or len(tag) > MAX_TAG_LENGTH else tag


def _split_at_spaces(piece: str) -> list[str]:
    words = piece.split()
    if len(words) < 2:
        return words
    chinese = [bool(_CHINESE.search(word)) for word in words]
    # Among several Chinese tags, a Latin word is one more tag; beside a single one it is part of it: `Java 开发`.
    if sum(chinese) < 2:
        return [" ".join(words)]
    tags = words[:1]
    for word, is_chinese, after_chinese in zip(words[1:], chinese[1:], chinese, strict=False):
        if is_chinese or after_chinese:
            tags.append(word)
        else:
            tags[-1] += f" {word}"
    return tags
