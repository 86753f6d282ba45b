import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from django.core.files.storage import default_storage
from django.db import models
from django.utils import timezone

from config import sharing
from config.backup import frames, tables
from config.backup.frames import Frame
from records.errors import UserError
from records.kinds import all_kinds


def back_up(path: Path, progress: Callable[[int], object] = lambda rows: None) -> dict[str, int]:
    """Returns the number of records of each kind. An earlier backup at `path` stays until this one is whole."""
    if not path.parent.is_dir():
        raise UserError(f"There is no folder {path.parent}.")
    if path.exists() and not (path.is_file() and frames.is_backup(path)):
        raise UserError(f"{path} exists and is not a backup. Choose another name.")
    # This puts the key into a table.
    sharing.adopt_secret()
    # Readable by its owner alone, as it holds passwords and the key.
    file = NamedTemporaryFile(dir=path.parent, prefix=f"{path.name}.", suffix=".part", delete=False)  # noqa: SIM115
    try:
        with file, tables.snapshot():
            counts = {kind.plural: kind.model.objects.count() for kind in all_kinds()}
            frames.write(file, _contents(counts, progress))
            file.flush()
            os.fsync(file.fileno())
        Path(file.name).replace(path)
    finally:
        Path(file.name).unlink(missing_ok=True)
    return counts


def stored_files() -> list[str]:
    return [
        name
        for model in tables.kept_tables().values()
        for field in model._meta.fields
        if isinstance(field, models.FileField)
        for name in model._base_manager.values_list(field.name, flat=True)
        if name
    ]


def _contents(counts: dict[str, int], progress: Callable[[int], object]) -> Iterator[Frame]:
    yield Frame({"made_at": timezone.now(), "counts": counts, "layout": tables.layout()})
    # First, since a disk has no snapshot, and an upload is deleted once it has been imported.
    for name in stored_files():
        with suppress(FileNotFoundError), default_storage.open(name) as file:
            yield Frame({"file": name})
            yield from (Frame({"file": name}, chunk) for chunk in file.chunks(1 << 20))
    for model in tables.kept_tables().values():
        for frame in tables.read(model):
            yield frame
            progress(len(frame.value["rows"]))
