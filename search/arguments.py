"""The search page's parameters as a command's options."""

from argparse import ArgumentParser
from collections.abc import Iterable, Mapping
from typing import Any

from records.kinds import Kind
from search.selection import parameter_names

_PREFIX = "filter_"


def add_filters(parser: ArgumentParser, kinds: Iterable[Kind]) -> None:
    filters = parser.add_argument_group("only the results of a search, with the search page's parameters")
    for name in dict.fromkeys(name for kind in kinds for name in parameter_names(kind)):
        if name not in ("sort", "page"):
            flag = "--query" if name == "q" else f"--{name.replace('_', '-')}"
            filters.add_argument(flag, dest=_PREFIX + name, action="append", metavar="TEXT")


def given_filters(options: Mapping[str, Any]) -> dict[str, list[str]]:
    return {
        name.removeprefix(_PREFIX): values for name, values in options.items() if name.startswith(_PREFIX) and values
    }
