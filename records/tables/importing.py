"""Imports a table file, in batches."""

from collections.abc import Callable, Iterator
from typing import IO

from django.db import transaction
from django.utils.translation import gettext as _

from records import bulk
from records.drafts import Draft
from records.errors import UserError
from records.folding import decisions
from records.kinds import Kind
from records.lifecycle import set_closed
from records.masking import MARK, mask
from records.store import store
from records.tables.converting import Converted, convert
from records.tables.table import Batch, Options, Table, read_tables


class Unclear(UserError):
    """The user must say what the columns hold."""

    def __init__(self, table: Table) -> None:
        super().__init__(table.doubt)
        self.plan = table.plan


def read_batches(
    kind: Kind, file: IO[bytes], name: str, options: Options, on_table: Callable[[Table], None] = lambda table: None
) -> Iterator[Batch]:
    """A doubtful sheet is passed over if another is clear, as a workbook often has one of notes."""
    unclear, any_clear = None, False
    for table in read_tables(kind, file, name, options):
        on_table(table)
        if table.doubt:
            unclear = unclear or Unclear(table)
        else:
            any_clear = True
            yield from table.batches()
    if not any_clear:
        raise unclear or UserError(_("It is empty."))


def import_batches(batches: Iterator[Batch]) -> Iterator[Converted]:
    """Yields each batch once it is committed. The caller sees to the index.

    Passing rows to other processes costs half of what converting them does, and each would hold 100 MB.
    """
    # A record's only checks are that its JSON is valid, which orjson's is. They take a quarter of an insert's time.
    with bulk.tuned("ignore_check_constraints", 1):
        for converted in map(convert, batches):
            save(converted)
            # The next batch can then use their memory.
            converted.drafts.clear()
            yield converted


def save(converted: Converted) -> None:
    """Store the drafts in one short transaction, and add the outcome to the batch's summary."""
    kind = converted.plan.kind
    with transaction.atomic(savepoint=False):
        drafts = _not_yet_stored(converted) if converted.origins else converted.drafts
        stored = store(kind, drafts)
        for key, origin in converted.origins.items():
            if origin.closed_at and key in stored.ids:
                set_closed(kind, [stored.ids[key]], origin.closed_at)
            if origin.pinned_to is not None and key in stored.ids and kind.sameness:
                _pin(kind, stored.ids[key], origin.pinned_to)
    converted.summary.counts |= {"new": stored.new, "updated": stored.updated, "folded": stored.folded}


def _pin(kind: Kind, id_: int, companion_key: int) -> None:
    """Repeat the split or join that an admin had made before the export."""
    records = kind.model.objects
    decisions.split(kind, [id_])
    decisions.join(kind, [id_, *records.filter(key=companion_key).values_list("id", flat=True)])
    records.filter(id=id_).update(pinned=True)


def _not_yet_stored(converted: Converted) -> list[Draft]:
    """Gleanery's own export may be old, masked or flattened, so it replaces a record only if it is none of these."""
    kind, origins = converted.plan.kind, converted.origins
    records = kind.model.objects
    read_at = dict(records.filter(key__in=origins).values_list("key", "as_of"))
    # Flattening changes the content, which is all that identifies a record without an address.
    unlinked = records.filter(id__in=[origin.id for origin in origins.values()], url=None)
    same = {(id_, source, mask(title)) for id_, source, title in unlinked.values_list("id", "source", "title")}

    def is_wanted(draft: Draft) -> bool:
        origin, values = origins[draft.key], draft.values
        if draft.key in read_at:
            is_masked = kind.layout.private and MARK in str(draft.raw)
            return origin.is_whole and not is_masked and values["as_of"] > read_at[draft.key]
        return not same or (origin.id, values["source"], mask(values["title"])) not in same

    return list(filter(is_wanted, converted.drafts))
