"""What the readers of short values share."""

import unicodedata
from collections.abc import Callable
from functools import lru_cache, wraps

# Far above any real pay, place or date. A longer text is prose, and whatever it mentions is not its value.
MAX_LENGTH = 200
MAX_UNTIDY_LENGTH = 10 * MAX_LENGTH
CACHE_SIZE = 8192
_DIGITS = dict(zip("零一二两三四五六七八九", (0, 1, 2, 2, 3, 4, 5, 6, 7, 8, 9), strict=True))
# In digits or in Chinese, up to 九十九.
COUNT = r"(?:\d{1,4}|[二三四五六七八九]?十[一二三四五六七八九]?|[零一二两三四五六七八九])"


def tidy(text: str) -> str:
    """Half-width, single-spaced, and without the brackets and quotes that scrapers leave around a value."""
    if len(text) > MAX_UNTIDY_LENGTH:
        return ""
    text = " ".join(unicodedata.normalize("NFKC", text).replace("\u200b", "").split()).strip("[]'\"「」【】“” ")
    return text if len(text) <= MAX_LENGTH else ""


def reader[T](read: Callable[[str], T | None]) -> Callable[[str], T | None]:
    """Give a reader tidy text, and remember its answers: a column repeats a few hundred values."""
    cached = lru_cache(CACHE_SIZE)(lambda text: read(cell) if (cell := tidy(text)) else None)

    @wraps(read)
    def bounded(text: str) -> T | None:
        return cached(text) if len(text) <= MAX_UNTIDY_LENGTH else None

    return bounded


def read_count(text: str) -> int:
    """The value of a match of `COUNT`."""
    if text.isdecimal():
        return int(text)
    tens, ten, units = text.rpartition("十")
    return (10 * _DIGITS.get(tens, 1) if ten else 0) + _DIGITS.get(units, 0)
