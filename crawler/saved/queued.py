"""Hands saved pages to the workers through the database, since they cannot see this machine's disk."""

from base64 import b64decode, b64encode
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

import orjson
import zstandard
from django.db import transaction

from crawler.archive import Kept, pack
from crawler.fetch.messages import Reply
from crawler.models import QueuedPages
from crawler.rereading import Batch, Read, read_batch
from crawler.saved.folders import find_files, load
from records.errors import UserError
from records.kinds import Kind, get_kind
from records.store import store


def queue_pages(
    kind: Kind, paths: Sequence[Path], recipe: str | None, as_of: datetime | None, *, source: str | None = None
) -> int:
    count = 0
    for files in find_files(kind, paths, recipe, as_of, source):
        encoded = orjson.dumps(load(files), default=lambda body: b64encode(body).decode())
        QueuedPages.objects.create(source=files.source, kind=kind.name, batch=pack(encoded))
        count += len(files.files)
    return count


def read_next() -> bool:
    """One batch, in one transaction whose row lock is the claim. False if none is waiting."""
    with transaction.atomic():
        queued = QueuedPages.objects.select_for_update(skip_locked=True).exclude(batch=None).first()
        if not (queued and queued.batch):
            return False
        try:
            read = read_batch(_decode(bytes(queued.batch)))
        except UserError as error:
            read = Read([], [(queued.source, str(error))])
        store(get_kind(queued.kind), read.drafts)
        if read.problems:
            queued.batch, queued.problems = None, "\n".join(f"{name}: {why}" for name, why in read.problems)
            queued.save()
        else:
            queued.delete()
    return True


def _decode(packed: bytes) -> Batch:
    data = orjson.loads(zstandard.decompress(packed))
    for page in data["pages"]:
        page["reply"] = Reply(**page["reply"] | {"body": b64decode(page["reply"]["body"])})
        page["fetched_at"] = datetime.fromisoformat(page["fetched_at"])
    return Batch(**data | {"pages": [Kept(**page) for page in data["pages"]]})
