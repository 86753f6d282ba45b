"""What a kind must say for its records to be folded."""

from enum import StrEnum


class Reason(StrEnum):
    TEXT = "text"
    OVERLAP = "overlap"
    RETITLED = "retitled"
    DETAILS = "details"
    ADMIN = "admin"


class Sameness:
    pass
