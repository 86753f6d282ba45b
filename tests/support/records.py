from django.utils import timezone

from records import outbox
from records.drafts import make_draft
from records.kinds import get_kind
from records.store import store


def add(kind_name, *rows, source="test", as_of=None):
    """Store rows of recipe fields (and `extra`) the real way, make them searchable, and return the records."""
    kind, as_of = get_kind(kind_name), as_of or timezone.localtime()
    drafts = [make_draft(kind, row, source=source, as_of=as_of, extra=row.get("extra")) for row in rows]
    ids = store(kind, drafts).ids
    outbox.drain()
    found = kind.model.objects.in_bulk(ids.values())
    return [found[ids[draft.key]] for draft in drafts]
