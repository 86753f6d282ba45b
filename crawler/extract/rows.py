from dataclasses import dataclass, field

from crawler.extract.fields import Fields


@dataclass(slots=True)
class Row:
    """What a list, a feed or a page says of one record."""

    # The record's page, if it has one.
    link: str | None = None
    fields: Fields = field(default_factory=dict)
    extra: Fields = field(default_factory=dict)
    # Used only where the record's own page gives nothing better, such as a feed's summary.
    fallback: Fields = field(default_factory=dict)
    # False if the recipe's `require` or `exclude` words rule it out.
    wanted: bool = True
