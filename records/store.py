"""The one way into the database for records, from crawls and imports alike."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db import transaction
from django.utils import timezone

from records import bulk, outbox
from records.drafts import Draft, make_draft, raw_of
from records.kinds import Kind, Values
from records.models import Counter


@dataclass
class Stored:
    new: int = 0
    updated: int = 0
    # Of the new ones, those that joined a group.
    folded: int = 0
    # Each draft's record id, by its key.
    ids: dict[int, int] = field(default_factory=dict)


def store(kind: Kind, drafts: Sequence[Draft], *, replace: bool = False) -> Stored:
    """Add the new drafts and update the changed ones, as part of the caller's transaction if there is one.

    A field that a draft lacks keeps its stored text, unless `replace` is set.
    """
    latest = {draft.key: draft for draft in drafts}
    result, now = Stored(), timezone.now()
    with transaction.atomic(savepoint=False):
        Counter.take(kind.name, 0)
        changed: list[int] = []
        for keys in bulk.chunks(latest):
            for key, id_, digest in kind.model.objects.filter(key__in=keys).values_list("key", "id", "digest"):
                result.ids[key] = id_
                if replace or digest != latest[key].values["digest"]:
                    changed.append(id_)
        fresh = [draft for key, draft in latest.items() if key not in result.ids]
        rows = []
        for id_, draft in zip(Counter.take(kind.name, len(fresh)), fresh, strict=True):
            rows.append(draft.values | {"id": id_, "group": id_, "duplicate_of": None, "added_at": now})
            result.ids[draft.key] = id_
        bulk.insert(kind.model, rows)
        edits: list[Values] = []
        for ids in bulk.chunks(changed):
            for old in kind.model.objects.filter(id__in=ids).values():
                draft = latest[old["key"]] if replace else _merge(kind, old, latest[old["key"]])
                if replace or draft.values["digest"] != old["digest"]:
                    edits.append(draft.values | {"id": old["id"], "group": old["group"], "source": old["source"]})
        bulk.update(kind.model, edits)
        outbox.mark(kind, (row["group"] for row in (*rows, *edits)))
    result.new, result.updated = len(rows), len(edits)
    return result


def _merge(kind: Kind, old: Values, draft: Draft) -> Draft:
    raw, extra = raw_of(kind, old) | draft.raw, old["extra"] | draft.values["extra"]
    return make_draft(kind, raw, source=old["source"], as_of=draft.values["as_of"], extra=extra)
