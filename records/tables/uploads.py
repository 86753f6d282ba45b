"""The work on uploads. Any number of workers may do it at once, and any may be killed at any moment.

One worker cuts the file into parts, and all import them. A part is marked done in the transaction that stores its
records, so it counts exactly once, even if a lease ran out while its holder was still alive.
"""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import asdict
from datetime import datetime, timedelta
from itertools import islice
from typing import Any

import orjson
import zstandard
from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from records import outbox
from records.errors import UserError
from records.following import indexing
from records.kinds import get_kind
from records.models.upload import Upload, UploadPart
from records.tables.columns import Column
from records.tables.converting import convert
from records.tables.formats.sheet import Line
from records.tables.importing import read_batches, save
from records.tables.summary import Reject, Summary
from records.tables.table import Batch, Options, Plan, read_tables

State = Upload.State
LEASE = timedelta(minutes=2)
MAX_ATTEMPTS = 4
MAX_SHEETS_SHOWN = 50
UNFINISHED = (State.UNPACKING, State.SPLITTING, State.IMPORTING)

log = logging.getLogger(__name__)


def work(seconds: float) -> None:
    """Do what is waiting, for about this long."""
    started = Upload.objects.filter(state__in=(State.SPLITTING, State.IMPORTING)).order_by("id")
    kind_name = started.values_list("kind", flat=True).first()
    # With a broker, the other workers index.
    with indexing(kind_name) if kind_name and not settings.HAS_BROKER else nullcontext():
        _take_turn(seconds)
    waiting = UploadPart.objects.filter(is_done=False).values("upload")
    for upload in Upload.objects.filter(state=State.IMPORTING).exclude(id__in=waiting):
        outbox.drain()
        _end(upload)


def _take_turn(seconds: float) -> None:
    ends = time.monotonic() + seconds
    while True:
        if upload := claim(Upload.objects.filter(state__in=(State.NEW, State.SPLITTING))):
            # Resuming means reading the file again up to that point, so this gets a longer turn.
            attempt(upload, upload, _inspect if upload.state == State.NEW else lambda it: _split(it, 4 * seconds))
        elif part := claim(UploadPart.objects.filter(is_done=False, upload__state__in=UNFINISHED)):
            if upload := Upload.objects.filter(id=part.upload_id).first():
                attempt(upload, part, _import_part)
        else:
            break
        if time.monotonic() > ends:
            break


def rejects_of(upload: Upload) -> Iterator[Reject]:
    parts = upload.parts.filter(is_done=True).exclude(data=b"")
    for id_ in list(parts.order_by("id").values_list("id", flat=True)):
        for data in parts.filter(id=id_).values_list("data", flat=True):
            yield from (Reject(*reject) for reject in _unpack(data))


def claim[Work: (Upload, UploadPart)](waiting: QuerySet[Work]) -> Work | None:
    now = timezone.now()
    for id_ in waiting.filter(leased_until__lte=now).order_by("id").values_list("id", flat=True)[:50]:
        row = waiting.model._default_manager.filter(id=id_)
        if row.filter(leased_until__lte=now).update(leased_until=now + LEASE, attempts=F("attempts") + 1):
            return waiting.filter(id=id_).first()
    return None


def attempt[Work: (Upload, UploadPart)](upload: Upload, claimed: Work, action: Callable[[Work], None]) -> None:
    with translation.override(upload.language):
        try:
            if claimed.attempts > MAX_ATTEMPTS:
                raise UserError(_("The workers failed on it again and again. The server's log says why."))
            action(claimed)
        except UserError as error:
            if upload.state == State.SPLITTING and claimed is upload:
                # The rows up to the fault are still imported, as they are by the command.
                in_state(upload).update(state=State.IMPORTING, error=str(error))
            else:
                _end(upload, str(error))
        except Exception:
            # The lease stays, which puts this off and lets the other uploads go on.
            log.exception("Importing %s failed, and will be tried again.", upload.name)


def in_state(upload: Upload) -> QuerySet[Upload]:
    return Upload.objects.filter(id=upload.id, state=upload.state)


def advance(upload: Upload, number: int, pausing: bool, **progress: Any) -> bool:
    """Count this part, and renew the lease or give it up. False if another worker was first, or the user cancelled."""
    until = timezone.now() + (timedelta() if pausing else LEASE)
    unchanged = in_state(upload).filter(part_count=number)
    return bool(unchanged.update(part_count=number + 1, attempts=0, leased_until=until, **progress))


def pack_rejects(rejects: list[Reject]) -> bytes:
    return _pack([tuple(reject) for reject in rejects]) if rejects else b""


def _options(upload: Upload) -> Options:
    return Options(upload.source, timezone.localtime(upload.as_of), upload.choices)


def _inspect(upload: Upload) -> None:
    with upload.file.open("rb") as file:
        found = islice(read_tables(get_kind(upload.kind), file, upload.name, _options(upload)), MAX_SHEETS_SHOWN)
        tables = [
            {"sheet": t.plan.sheet, "doubt": t.doubt, "columns": list(map(asdict, t.plan.columns))} for t in found
        ]
    if not tables:
        raise UserError(_("It is empty."))
    in_state(upload).update(state=State.REVIEW, tables=tables, attempts=0, leased_until=timezone.now())


def _split(upload: Upload, seconds: float) -> None:
    ends = time.monotonic() + seconds
    with upload.file.open("rb") as file:
        batches = read_batches(get_kind(upload.kind), file, upload.name, _options(upload))
        for number, batch in enumerate(islice(batches, upload.part_count, None), upload.part_count):
            pausing, data = time.monotonic() > ends, _pack_batch(batch)
            with transaction.atomic():
                rows = F("row_count") + len(batch.lines)
                if not advance(upload, number, pausing, row_count=rows, share=batch.progress):
                    return
                UploadPart.objects.create(upload=upload, data=data)
            if pausing:
                return
    in_state(upload).update(state=State.IMPORTING, share=1)


def _import_part(part: UploadPart) -> None:
    converted = convert(_unpack_batch(part.data))
    rejects = pack_rejects(converted.rejects)
    with transaction.atomic():
        if UploadPart.objects.filter(id=part.id, is_done=False).update(is_done=True, data=rejects):
            save(converted)
            upload = Upload.objects.filter(id=part.upload_id)
            summary = Summary(**upload.select_for_update(no_key=True).values_list("summary", flat=True).get())
            summary.add(converted.summary)
            upload.update(summary=asdict(summary))


def _end(upload: Upload, error: str = "") -> None:
    error = error or upload.error
    Upload.objects.filter(id=upload.id).update(state=State.FAILED if error else State.DONE, error=error, file="")
    upload.parts.filter(is_done=False).delete()
    upload.file.delete(save=False)


def _pack(value: Any) -> bytes:
    return zstandard.compress(orjson.dumps(value), 1)


def _unpack(data: bytes | memoryview) -> Any:
    return orjson.loads(zstandard.decompress(data))


def _pack_batch(batch: Batch) -> bytes:
    return _pack([vars(batch.plan) | {"kind": batch.plan.kind.name}, list(map(tuple, batch.lines)), batch.shared])


def _unpack_batch(data: bytes | memoryview) -> Batch:
    plan, lines, shared = _unpack(data)
    plan["kind"], plan["columns"] = get_kind(plan["kind"]), [Column(**column) for column in plan["columns"]]
    plan["as_of"] = timezone.localtime(datetime.fromisoformat(plan["as_of"]))
    return Batch(Plan(**plan), list(map(Line._make, lines)), shared, 0)
