"""The one way into the database for records, from crawls and imports alike."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db import transaction
from django.utils import timezone

from records import bulk, outbox
from records.drafts import Draft, add_sketches, raw_of, redraft
from records.folding.fold import fold
from records.folding.groups import settle
from records.folding.rules import make_sketch
from records.kinds import Kind, Values
from records.lifecycle import closing_time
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
        for key, id_, digest in bulk.select(kind.model, ("key", "id", "digest"), "key", latest):
            result.ids[key] = id_
            if digest != latest[key].values["digest"]:
                changed.append(id_)
        edits = [
            (old, draft)
            for ids in bulk.chunks(changed)
            for old in bulk.values(kind.model.objects.filter(id__in=ids), bulk.all_columns(kind.model))
            if (draft := _apply(kind, old, latest[old["key"]], replace)).values["digest"] != old["digest"]
        ]
        refolding = [edit for edit in rewrite(kind, edits) if edit["moved"]]

        fresh = [draft for key, draft in latest.items() if key not in result.ids]
        add_sketches(kind, fresh)
        rows, sketches = [], {}
        for id_, draft in zip(Counter.take(kind.name, len(fresh)), fresh, strict=True):
            row = draft.values
            row.update(id=id_, group=id_, added_at=now, closed_at=closing_time(row, now))
            rows.append(row)
            sketches[id_], result.ids[row["key"]] = draft.sketch, id_
        kind.model.derive(rows)
        bulk.insert(kind.model, rows)
        result.new, result.updated, result.folded = len(rows), len(edits), fold(kind, sketches, refolding)
    return result


def rewrite(kind: Kind, edits: Sequence[tuple[Values, Draft]]) -> list[Values]:
    """Write drafts over stored rows, under the kind's lock.

    Returns each row as `fold` takes it, with whether it `changed` at all and whether it `moved` in the rules' eyes.
    """
    now = timezone.now()
    add_sketches(kind, (draft for _, draft in edits))
    rows = [
        draft.values | {"id": old["id"], "key": old["key"], "closed_at": closing_time(draft.values, now, old)}
        for old, draft in edits
    ]
    kind.model.derive(rows)
    results: list[Values] = []
    written, closing = [], set()
    for (old, draft), row in zip(edits, rows, strict=True):
        if changed := any(value != old[name] for name, value in row.items()):
            written.append(row)
        if bool(row["closed_at"]) != bool(old["closed_at"]):
            closing.add(old["group"])
        moved = changed and draft.sketch != make_sketch(kind, old)
        results.append(old | {"sketch": draft.sketch, "changed": changed, "moved": moved})
    bulk.update(kind.model, written)
    settle(kind, closing)
    outbox.mark(kind, (row["group"] for row in results if row["changed"]))
    return results


def _apply(kind: Kind, old: Values, draft: Draft, replace: bool) -> Draft:
    raw, extra = draft.raw, draft.values["extra"]
    if not replace:
        raw, extra = raw_of(kind, old) | raw, old["extra"] | extra
    return redraft(kind, old, raw, extra, draft.values["as_of"])
