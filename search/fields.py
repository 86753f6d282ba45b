"""The fields of a kind's index, by name and type. Each engine makes its schema from these."""

import unicodedata
from enum import Enum
from functools import cache

from django.conf import settings
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from records.hashing import hash64
from records.kinds import Kind
from records.searchable import Sort
from search.query import ALL_TEXT

# Raise this when the same record would give another entry: indexes are then rebuilt.
VERSION = 3
# An order's key holds the group in its low bits, so no two are equal, and a hit needs no further look-up.
GROUP_BITS = 32
GROUP_MASK = (1 << GROUP_BITS) - 1
# Facet values are cut to this many characters.
LONGEST_VALUE = 200


class Type(Enum):
    TEXT = "text"
    # Empty where a record has no value: a column with no holes is counted four times as fast.
    KEYWORD = "keyword"
    LIST = "list"
    NUMBER = "number"
    KEY = "key"


def text_field(column: str) -> str:
    return f"text_{column}"


def facet_field(name: str) -> str:
    return f"facet_{name}"


def range_field(name: str) -> str:
    return f"range_{name}"


def sort_field(sort: Sort) -> str:
    return f"sort_{sort.name}" if sort.read else "group"


CURRENCY = facet_field("currency")
STATUS = facet_field("status")


@cache
def fields_of(kind: Kind) -> dict[str, Type]:
    searchable = kind.searchable
    return {
        "group": Type.KEY,
        # A checksum of the entry, by which drift is found.
        "stamp": Type.KEY,
        ALL_TEXT: Type.TEXT,
        CURRENCY: Type.KEYWORD,
        STATUS: Type.KEYWORD,
        **{text_field(text.column): Type.TEXT for text in searchable.texts if text.prefixes},
        **{facet_field(f.name): Type.LIST if f.many else Type.KEYWORD for f in searchable.facets if not f.days},
        **{range_field(span.name): Type.NUMBER for span in searchable.ranges},
        **{sort_field(sort): Type.KEY for sort in searchable.sorts},
    }


def prefixes_of(kind: Kind) -> dict[str, str]:
    return {prefix: text_field(text.column) for text in kind.searchable.texts for prefix in text.prefixes}


def signature(kind: Kind) -> str:
    """Changes when an index of this kind can no longer be used."""
    bands = [list(facet.labels) for facet in kind.searchable.facets]
    # A newer Python knows more letters, which an older one left out of the index.
    made_for = [VERSION, unicodedata.unidata_version, settings.TIME_ZONE, birth(), fields_of(kind), bands]
    return f"{hash64(repr(made_for)) & 0xFFFFFFFF:08x}"


def birth() -> str:
    """When the database was made, so that an index is never used with another one."""
    return _birth(str(connection.settings_dict["NAME"]))


@cache
def _birth(database: str) -> str:
    return str(MigrationRecorder.Migration.objects.filter(app="records").earliest("id").applied)
