"""Reads the least education that a posting asks for."""

import re

from records.cells import reader

ANY = re.compile(r"不限|不限制|无要求|不要求|none|any|not required")
# From the lowest up: in 本科及以上, 硕士优先 the requirement is the lower one.
_LEVELS = {
    "none": r"学历[要求: ]*(?:不限|无要求)|(?:不限|无需?)学历|no (?:degree|requirement)",
    "junior": r"小学|初中|^junior$|(?:junior high|middle|junior) school",
    "secondary": r"高中|中专|中技|中职|职高|技校|^secondary$|(?:high|secondary) school|\bged\b",
    "college": r"大专|专科|高职|^college$|associate(?:'?s)? degree",
    "bachelor": r"本科|本硕|学士|bachelor|undergraduate|\bb\.?sc?\b",
    "master": r"硕士|硕博|(?<!博士)研究生|\be?mba\b|\bmaster(?:'?s|$| degree| of)|postgraduate|\bm\.?sc\b",
    "doctor": r"博士|\bph\.?d\b|^doctor$|doctora(?:te|l)",
}
_PATTERNS = {level: re.compile(pattern) for level, pattern in _LEVELS.items()}


@reader
def read_education(text: str) -> str | None:
    """The text may hold other things too, as in `1-3年本科`."""
    text = text.lower()
    if ANY.fullmatch(text):
        return "none"
    return next((level for level, pattern in _PATTERNS.items() if pattern.search(text)), None)
