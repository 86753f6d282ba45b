"""Reads a forum's count of views or replies."""

import re

from records.cells import reader

_UNITS = {"": 1, "k": 1e3, "千": 1e3, "w": 1e4, "万": 1e4, "m": 1e6, "亿": 1e8}
_COUNT = re.compile(r"(\d{1,3}(?:,\d{3}){1,3}|\d{1,12}(?:\.\d{1,6})?(?:e\+?\d\d?)?) ?([千万亿]|[kwm](?![a-z])|)")
# A count has no fraction, so these dots and spaces group thousands.
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[. ']\d{3})+")
_BESIDE = re.compile(
    r"浏览|阅读|点击|查看|回复|回帖|评论|人气|热度|看过|点?赞|[次人数量条个]|views?|repl(?:y|ies)|comments?|hits?|reads?|points?"
    r"|likes?|[ :/|()+·,]"
)


@reader
def read_heat(text: str) -> int | None:
    """Of several counts, as in a cell of replies and views, the largest."""
    text = re.sub(r"\D", "", text) if _GROUPED.fullmatch(text) else text.lower()
    counts = _COUNT.findall(text)
    if not 0 < len(counts) <= 3 or re.search(r"\d:\d|\d{13}", text) or _BESIDE.sub("", _COUNT.sub("", text)):
        return None
    heat = max(round(float(number.replace(",", "")) * _UNITS[unit]) for number, unit in counts)
    return heat if heat < 1e12 else None
