"""Imports uploaded pages and archives. Tables are the work of `records.tables.uploads`, whose leases these share."""

import time
from itertools import islice
from pathlib import Path

from django.core.files import File
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from crawler.rereading import read_batch
from crawler.saved import folders
from records import archives
from records.errors import UserError
from records.kinds import get_kind
from records.models.upload import Upload, UploadPart
from records.store import store
from records.tables import uploads
from records.tables.files import find_tables
from records.tables.summary import Reject, Summary

# Long, since each turn unpacks the archive again.
TURN_SECONDS = 120


def work() -> None:
    if upload := uploads.claim(Upload.objects.filter(state=Upload.State.UNPACKING)):
        uploads.attempt(upload, upload, _import)


def _import(upload: Upload) -> None:
    with upload.file.open("rb") as file, archives.unpacked(file, upload.name) as folder:
        has_pages, tables = folders.holds_pages(folder), []
        if has_pages and not _import_pages(upload, folder):
            return
        try:
            tables = find_tables(folder, beside_pages=has_pages)
        except UserError:
            raise UserError(_("It holds no tables and no saved pages.")) from None
        with transaction.atomic():
            # With no part left to import, it is then indexed and ended as a table is.
            if uploads.in_state(upload).update(state=Upload.State.IMPORTING, share=1):
                for table in tables:
                    _hand_on(upload, table)


def _import_pages(upload: Upload, folder: Path) -> bool:
    """False if there is more to do. Each batch counts once, even if a lease ran out while its holder was alive."""
    kind, summary, ends = get_kind(upload.kind), Summary(**upload.summary), time.monotonic() + TURN_SECONDS
    # An export's pages keep the names of their sites.
    source = None if any(folder.rglob(folders.INDEX_FILE)) else upload.source
    batches = list(folders.find_files(kind, [folder], None, timezone.localtime(upload.as_of), source))
    total = sum(len(batch.files) for batch in batches)
    for number, files in islice(enumerate(batches), upload.part_count, None):
        read, pausing = read_batch(folders.load(files)), time.monotonic() > ends
        rejects = [Reject("", 0, why, [Path(name).name]) for name, why in read.problems]
        with transaction.atomic():
            if not uploads.advance(upload, number, pausing, row_count=total, share=1, source=source or ""):
                return False
            stored = store(kind, read.drafts)
            counts = {"new": stored.new, "updated": stored.updated, "folded": stored.folded}
            summary.add(Summary(counts | {"read": len(read.drafts) + len(rejects), "rejected": len(rejects)}))
            uploads.in_state(upload).update(summary=vars(summary))
            UploadPart.objects.create(upload=upload, is_done=True, data=uploads.pack_rejects(rejects))
        if pausing:
            return False
    return True


def _hand_on(archive: Upload, table: Path) -> None:
    """Each table is an upload of its own, since its columns are to be checked."""
    shared = {"kind": archive.kind, "as_of": archive.as_of, "language": archive.language}
    with table.open("rb") as file:
        Upload.objects.create(archive=archive, name=table.name, source=table.stem[:200], file=File(file), **shared)
