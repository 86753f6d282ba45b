"""Hides the mobile and identity numbers that people put in their letters."""

import re
from typing import Any

MARK = "****"


def _either_width(pattern: str) -> str:
    """Let each class of digits, such as [3-9], match full-width digits too."""
    wide = str.maketrans("0123456789", "０１２３４５６７８９")
    return re.sub(r"\[([\d-]+)\]", lambda found: f"[{found[1]}{found[1].translate(wide)}]", pattern)


_GAP = r"[ \u00a0\u3000\-－—–.·]{0,2}"
_BIRTHDAY = rf"\d\d{_GAP}(?:[0][1-9]|[1][0-2])[0-3]\d"
_IDENTITY = rf"[1-9]\d{{5}}{_GAP}(?:(?:[1][89]|[2][0]){_BIRTHDAY}{_GAP}\d{{3}}[\dXxＸｘ×*]|{_BIRTHDAY}\d{{3}})"
_MOBILE = rf"[1][3-9]\d(?:{_GAP}\d{{4}}{_GAP}\d{{4}}|\d{_GAP}\d{{3}}{_GAP}\d{{4}}|\d{_GAP}\d{{4}}{_GAP}\d{{3}})"
_NUMBER = re.compile(_either_width(rf"(?=\d)(?<!\d)((?:[0]{{2}})?[8][6]|[0])??({_IDENTITY}|{_MOBILE})(?!\d)"))


def mask(text: str) -> str:
    """13812345678 becomes 138****5678. An identity number loses its district and birthday in the same way."""
    return _NUMBER.sub(lambda found: f"{found[1] or ''}{found[2][:3]}{MARK}{found[2][-4:]}", text)


def mask_all(value: Any) -> Any:
    """Mask every text within lists and dictionaries."""
    if isinstance(value, str):
        return mask(value)
    if isinstance(value, list):
        return [mask_all(item) for item in value]
    if isinstance(value, dict):
        return {name: mask_all(item) for name, item in value.items()}
    return value
