"""A search's query string, and the links made by changing it."""

from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import urlencode

from django.http import QueryDict
from django.utils.datastructures import MultiValueDict


@dataclass(frozen=True)
class Address:
    pairs: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(cls, given: MultiValueDict[str, str] | str, names: Iterable[str]) -> Address:
        """The named parameters that are not blank, in the order of `names`, so that one search has one address."""
        given = QueryDict(given) if isinstance(given, str) else given
        return cls(tuple((name, value.strip()) for name in names for value in given.getlist(name) if value.strip()))

    def get(self, name: str, default: str = "") -> str:
        return dict(self.pairs).get(name, default)

    def lists(self) -> dict[str, list[str]]:
        return {name: [value for other, value in self.pairs if other == name] for name in dict(self.pairs)}

    def without(self, *names: str, value: str | None = None) -> Address:
        return Address(tuple(pair for pair in self.pairs if pair[0] not in names or value not in (None, pair[1])))

    def having(self, **values: object) -> Address:
        added = tuple((name, str(value)) for name, value in values.items() if value != "")
        return Address(self.without(*values).pairs + added)

    @property
    def query(self) -> str:
        return urlencode(self.pairs)

    def __str__(self) -> str:
        return f"?{self.query}"
