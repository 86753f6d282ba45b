"""Applies today's readers and duplicate rules to stored records."""

from collections.abc import Callable

from records.kinds import Kind

# Called first, to bring the sources' own text up to date. The crawler adds re-extraction from archived pages.
refreshers: list[Callable[[Kind], object]] = []
