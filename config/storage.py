"""Keeps uploads in PostgreSQL, where a worker on any machine can read them."""

import tempfile
from typing import Any

from django.core.files import File
from django.core.files.storage import Storage
from django.db import transaction
from django.db.models import Sum
from django.db.models.functions import Length

from config.models import FileChunk

CHUNK = 1 << 20


class DatabaseStorage(Storage):
    def _save(self, name: str, content: File[Any]) -> str:
        content.seek(0)
        with transaction.atomic():
            # The first is written even if it is empty, or an empty file would not exist.
            FileChunk.objects.create(name=name, data=content.read(CHUNK))
            while data := content.read(CHUNK):
                FileChunk.objects.create(name=name, data=data)
        return name

    def _open(self, name: str, mode: str = "rb") -> File[Any]:
        """A temporary copy, since the readers of workbooks and Parquet seek back and forth."""
        if not self.exists(name):
            raise FileNotFoundError(name)
        copy = tempfile.TemporaryFile()  # noqa: SIM115
        copy.writelines(FileChunk.objects.filter(name=name).order_by("id").values_list("data", flat=True).iterator(4))
        copy.seek(0)
        return File(copy, name)

    def exists(self, name: str) -> bool:
        return FileChunk.objects.filter(name=name).exists()

    def size(self, name: str) -> int:
        return FileChunk.objects.filter(name=name).aggregate(size=Sum(Length("data")))["size"] or 0

    def delete(self, name: str) -> None:
        FileChunk.objects.filter(name=name).delete()
