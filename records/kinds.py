"""The declaration of a kind of record. An app makes one in its `kind.py`, and nothing else needs to know of it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cache, cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any

from django.apps import apps
from django.utils.module_loading import module_has_submodule

from records.errors import UserError

if TYPE_CHECKING:
    from records.folding.rules import Sameness
    from records.models import Record
    from records.searchable import Searchable
    from records.tables.layout import Layout

# Fields as the source wrote them, under the names that a recipe or a table's header uses.
Raw = dict[str, str | list[str]]
# Model columns.
Values = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Kind:
    name: str
    plural: str
    model: type[Record]
    # What a recipe or a header can name, beyond url, title and published_at.
    own_fields: tuple[str, ...]
    # The field that holds the main text.
    text_field: str
    # Turns those fields into the model's own columns. Relative dates count from the given time.
    read: Callable[[Raw, datetime], Values]
    searchable: Searchable
    layout: Layout
    # Fields that take every match, and so hold a list.
    many: frozenset[str] = frozenset()
    # Fields that `read` stores unchanged in a column of the same name, so `Record.raw` need not repeat them.
    verbatim: frozenset[str] = frozenset()
    # None: records of this kind are never folded.
    sameness: Sameness | None = None
    # Whether a record ends when its page goes away.
    closes: bool = False
    # Whether more is expected on a record's page, so that the crawler should come back.
    is_pending: Callable[[Mapping[str, Any]], bool] = lambda values: False
    # A pattern for words that show a site to list this kind. The kind with none is the guess when nothing shows.
    signs: str = ""
    # The built-in recipe that reads saved pages when the user names none.
    default_recipe: str | None = None

    @cached_property
    def fields(self) -> tuple[str, ...]:
        return ("url", "title", "published_at", *self.own_fields)

    def __reduce__(self) -> tuple[Callable[[str], Kind], tuple[str]]:
        return get_kind, (self.name,)


@cache
def all_kinds() -> tuple[Kind, ...]:
    declaring = (app for app in apps.get_app_configs() if module_has_submodule(app.module, "kind"))
    return tuple(import_module(f"{app.name}.kind").KIND for app in declaring)


def get_kind(name: str) -> Kind:
    """By its name or its plural."""
    for kind in all_kinds():
        if name in (kind.name, kind.plural):
            return kind
    raise UserError(f"There is no kind {name!r}. Choose from: {', '.join(kind.name for kind in all_kinds())}.")


def kind_of(model: type[Record]) -> Kind:
    return next(kind for kind in all_kinds() if kind.model is model)
