"""Reads the years of experience that a posting asks for."""

import re
from typing import NamedTuple

from jobs.values.education import ANY
from records.cells import COUNT, read_count, reader

_MOST_YEARS = 50
_YEARS = re.compile(
    rf"(?P<under>less than |under |up to |少于|不满|不足|<)?(?<![\d.])(?P<low>{COUNT}|半)(?:\.\d)?"
    rf"(?: ?年? ?(?:[-–—~至到]+|to) ?(?P<high>{COUNT}))?"
    r"\+? ?(?:年(?![薪终龄假前制级]| ?\d+ ?月)|(?:years?|yrs?)\b(?! ago| old))"
    r"(?P<within>及?以[下内]|内| or less)?"
)
_NONE_NEEDED = re.compile(r"(?:经验|年限)[要求: ]*(?:不限|无要求)|(?:不限|无需?|不需要?)(?:工作)?经验|no experience")
_GRADUATE = re.compile(r"应届|在校|在读|毕业生|new grad|(?:fresh|recent) graduate")


class Experience(NamedTuple):
    min: int
    max: int | None


@reader
def read_experience(text: str) -> Experience | None:
    """The text may hold other things too, as in `3-4年经验/本科/招1人`."""
    text = text.lower()
    for years in _YEARS.finditer(text):
        low = 0 if years["low"] == "半" else read_count(years["low"])
        high = read_count(years["high"]) if years["high"] else None
        if not low <= (low if high is None else high) <= _MOST_YEARS:
            continue
        if high is None and (years["under"] or years["within"]):
            return Experience(0, max(low, 1))
        return Experience(low, high)
    if ANY.fullmatch(text) or _NONE_NEEDED.search(text):
        return Experience(0, None)
    return Experience(0, 0) if _GRADUATE.search(text) else None
