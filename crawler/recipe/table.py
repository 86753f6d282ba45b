"""Takes typed values out of a recipe's tables, and names the key at fault."""

import difflib
from collections.abc import Callable, Iterable
from typing import Any

from django.utils.translation import gettext as _

from records.errors import UserError


class RecipeError(UserError):
    def __init__(self, key: str, problem: str) -> None:
        super().__init__(key, problem)
        self.key, self.problem = key, problem

    def __str__(self) -> str:
        return f"{self.key[:200]}: {self.problem}" if self.key else self.problem


class Table:
    def __init__(self, data: Any, path: str = "") -> None:
        if not isinstance(data, dict):
            raise RecipeError(path, _("This must be a table."))
        self.data: dict[str, Any] = data
        self.path = path

    def key(self, name: str) -> str:
        return f"{self.path}.{name}" if self.path else name

    def table(self, name: str) -> Table:
        return Table(self.data.get(name, {}), self.key(name))

    def allow(self, names: Iterable[str]) -> None:
        """A misspelt key would otherwise be ignored in silence."""
        known = list(names)
        for name in self.data.keys() - known:
            choices = difflib.get_close_matches(name, known, 1) or known
            raise RecipeError(self.key(name), _("Unknown key. Did you mean: %(keys)s?") % {"keys": ", ".join(choices)})

    def read(self, **readers: Callable[[Any], Any]) -> dict[str, Any]:
        """The keys that are there, each through its reader, which raises ValueError with the problem."""
        return {name: self.value(name, reader) for name, reader in readers.items() if name in self.data}

    def value[T](self, name: str, reader: Callable[[Any], T]) -> T:
        if name not in self.data:
            raise RecipeError(self.key(name), _("This is required."))
        try:
            return reader(self.data[name])
        except (ValueError, UserError) as error:
            raise RecipeError(self.key(name), str(error)) from None


def text(value: Any) -> str:
    if not isinstance(value, str) or "\0" in value:
        raise ValueError(_("This must be text, in quotes."))
    return value.strip()


def flag(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError(_("This must be true or false, with no quotes."))
    return value


def number(least: float, most: float, kinds: Any = int) -> Callable[[Any], Any]:
    def read(value: Any) -> Any:
        if isinstance(value, bool) or not isinstance(value, kinds) or not least <= value <= most:
            raise ValueError(_("This must be a number from %(least)s to %(most)s.") % {"least": least, "most": most})
        return value

    return read


def each[T](reader: Callable[[Any], T]) -> Callable[[Any], list[T]]:
    """A list; one value alone stands for a list of one."""
    return lambda value: [reader(item) for item in (value if isinstance(value, list) else [value]) if item != ""]
