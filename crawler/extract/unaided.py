"""What a page says of itself, with no selector."""

from collections.abc import Set

from crawler.extract.document import Document
from crawler.extract.fields import Fields


def read_unaided(document: Document, text_field: str, wanted: Set[str]) -> Fields:
    return {}
