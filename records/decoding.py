"""Turns the bytes of a file that a person saved into text."""

lazy from charset_normalizer import from_bytes


def encoding_of(data: bytes) -> str:
    # Its default settings miss many a short GBK file.
    found = from_bytes(data, cp_isolation=["utf_8", "gb18030", "utf_16"], threshold=1.0).best()
    return found.encoding if found else "utf_8"


def decode(data: bytes) -> str:
    return data.decode(encoding_of(data), errors="replace").lstrip("\ufeff")
