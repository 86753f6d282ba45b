"""What a kind must say for its records to be imported and exported."""

from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class Layout:
    # The model's own columns, in the order of the export.
    exported: tuple[str, ...]
    # Whether the text comes from private people, so that their numbers are masked.
    private: bool = False
    # The columns of a .tsv export, where these are not all of them.
    tsv: tuple[str, ...] = ()
