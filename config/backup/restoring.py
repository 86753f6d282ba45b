import tempfile
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.contrib.contenttypes.models import ContentType
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.utils import timezone

from config import sharing
from config.backup import frames, tables
from config.backup.frames import Frame
from config.backup.saving import stored_files
from crawler.models import Lease, Proxy, QueuedPages, Site
from records.errors import UserError
from records.kinds import all_kinds
from records.models import Outbox
from records.models.upload import Upload


def restore(
    path: Path, *, replace: bool = False, progress: Callable[[int], object] = lambda size: None
) -> dict[str, Any]:
    """All or nothing. Returns the backup's first frame, and leaves every record marked for the index."""
    frames.verify(path)
    with path.open("rb") as file:
        contents = frames.read(file)
        about = next(contents).value
        _require_same_tables(path, about["layout"])

        def counted() -> Iterator[Frame]:
            for frame in contents:
                progress(file.tell())
                yield frame

        added: list[str] = []
        try:
            with transaction.atomic():
                if not replace:
                    _require_no_data()
                earlier = stored_files()
                _load(counted(), added)
        except BaseException as error:
            for name in added:
                default_storage.delete(name)
            if isinstance(error, DataError | IntegrityError):
                raise UserError(f"The database refused a row, and nothing was changed: {error}") from error
            raise
    for name in set(earlier).difference(stored_files()):
        default_storage.delete(name)
    ContentType.objects.clear_cache()
    sharing.adopt_secret()
    sharing.claim_index()
    return about


def _require_same_tables(path: Path, theirs: dict[str, list[str]]) -> None:
    ours = tables.layout()
    if differing := sorted(name for name in ours | theirs if ours.get(name) != theirs.get(name)):
        raise UserError(
            f"{path} comes from another version of Gleanery ({differing[0]} differs). "
            "Restore it with that version, and then upgrade."
        )


def _require_no_data() -> None:
    # Whatever else a person makes hangs on one of these.
    roots: list[tables.Table] = [*(kind.model for kind in all_kinds()), Site, User, Proxy, Upload, QueuedPages]
    for model in roots:
        if model._base_manager.exists():
            raise UserError(
                f"This installation has {model._meta.verbose_name_plural} already. Restore into an empty one, "
                "or add --replace to delete all that it holds."
            )


def _load(contents: Iterator[Frame], added: list[str]) -> None:
    known = tables.all_tables()
    _execute(connection.ops.sql_flush(no_style(), list(known)))
    for (table, file), group in groupby(contents, lambda frame: (frame.value.get("table"), frame.value.get("file"))):
        if table:
            tables.write(known[table], group)
        # Names are random, so one that is there already is the same file.
        elif file and not default_storage.exists(file):
            with tempfile.TemporaryFile() as copy:
                copy.writelines(frame.raw for frame in group)
                added.append(default_storage.save(file, File(copy)))
    _execute(connection.ops.sequence_reset_sql(no_style(), list(known.values())))
    # Their holders worked on the other database.
    Lease.objects.update(expires_at=timezone.now())
    _mark_all()
    _execute(["ANALYZE " + ", ".join(known)] if connection.vendor == "postgresql" else [])


def _mark_all() -> None:
    """So the index catches up by itself if the rebuild that follows is cut short."""
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    with connection.cursor() as cursor:
        for kind in all_kinds():
            cursor.execute(
                f'INSERT INTO {Outbox._meta.db_table} (kind, "group", marked_at) '
                f'SELECT %s, "group", %s FROM {kind.model._meta.db_table} GROUP BY "group"',
                [kind.name, now],
            )


def _execute(statements: list[str]) -> None:
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)
