"""Unpacks zip and tar archives into a temporary folder, so that they are imported as any folder is."""

import lzma
import os
import re
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from compression import zstd
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, NamedTuple

from django.utils import timezone
from django.utils.translation import gettext as _

from records.decoding import decode
from records.errors import UserError

PAGE_ENDINGS = (".html", ".htm", ".shtml", ".xhtml")
MAX_BYTES = 10 * 1024**3
MAX_FILES = 1_000_000
# By name, since a workbook is a zip archive too.
_ENDING = re.compile(r"\.(?:zip|tgz|tar(?:\.(?:gz|bz2|xz|zst))?)$", re.IGNORECASE)
_UNFIT_IN_NAMES = re.compile(r'[<>:"|?*\x00-\x1f]')
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1
_DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    zstd.ZstdError,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
)


class _Member(NamedTuple):
    name: str
    size: int
    modified: float
    content: IO[bytes]


def is_archive(name: str) -> bool:
    return bool(_ENDING.search(name))


@contextmanager
def as_folders(paths: Sequence[Path]) -> Iterator[list[Path]]:
    """The same paths, with a folder in the place of each archive. Raises UserError."""
    with ExitStack() as stack:

        def folder(path: Path) -> Path:
            try:
                with path.open("rb") as file:
                    return stack.enter_context(unpacked(file, path.name))
            except (UserError, PermissionError) as error:
                raise UserError(f"{path}: {error}") from error

        yield [folder(path) if path.is_file() and is_archive(path.name) else path for path in paths]


@contextmanager
def unpacked(file: IO[bytes], name: str) -> Iterator[Path]:
    """A folder named after the archive. Any other file is copied into it as it is. Raises UserError."""
    with TemporaryDirectory(prefix="gleanery-") as scratch:
        folder = Path(scratch, *_parts(_ENDING.sub("", name)) or ["archive"])
        folder.mkdir(parents=True)
        try:
            whole = [_Member(name, 0, timezone.now().timestamp(), file)]
            _write(_members(file) if is_archive(name) else iter(whole), folder)
        except _DAMAGE as error:
            raise UserError(_("It cannot be unpacked: %(problem)s") % {"problem": error}) from error
        yield folder


def _write(members: Iterator[_Member], folder: Path) -> None:
    size = 0
    for count, member in enumerate(members, 1):
        size += member.size
        _check_limits(size, count)
        parts = _parts(member.name)
        # macOS adds a hidden twin of each file.
        if parts and not parts[-1].startswith("."):
            path = folder.joinpath(*parts)
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("wb") as target:
                shutil.copyfileobj(member.content, target)
            # Relative dates count from it.
            with suppress(OverflowError):
                os.utime(path, (member.modified, member.modified))


def _check_limits(size: int, count: int) -> None:
    if size > MAX_BYTES or count > MAX_FILES:
        problem = _("Unpacked, it is over the limit of %(size)s GB or %(count)s files. Split it.")
        raise UserError(problem % {"size": MAX_BYTES // 1024**3, "count": f"{MAX_FILES:,}"})


def _parts(name: str) -> list[str]:
    """A path that stays within its folder, and that Windows can write."""
    return [part for part in re.split(r"[/\\]", _UNFIT_IN_NAMES.sub("_", name)) if part.strip(". ")]


def _members(file: IO[bytes]) -> Iterator[_Member]:
    is_zip = file.read(2) == b"PK"
    file.seek(0)
    return _zip_members(file) if is_zip else _tar_members(file)


def _zip_members(file: IO[bytes]) -> Iterator[_Member]:
    with zipfile.ZipFile(file) as archive:
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
        _check_limits(sum(entry.file_size for entry in entries), len(entries))
        for entry in entries:
            if entry.flag_bits & _ENCRYPTED:
                raise UserError(_("It is protected by a password. Save a copy without one."))
            # zipfile unpacks a piece of the other methods whole, however large it grows.
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise UserError(_("It is packed by an unusual method. Make an ordinary zip archive of it."))
            # Chinese Windows writes names in GBK, which zipfile takes for CP437.
            name = entry.filename if entry.flag_bits & _UTF8_NAME else _name(entry.orig_filename.encode("cp437"))
            modified = timezone.now()
            with suppress(ValueError):
                modified = datetime(*entry.date_time, tzinfo=timezone.get_default_timezone())
            with archive.open(entry) as content:
                yield _Member(name, entry.file_size, modified.timestamp(), content)


def _tar_members(file: IO[bytes]) -> Iterator[_Member]:
    """Links and devices are left out."""
    with tarfile.open(fileobj=file, encoding="utf-8") as archive:
        for entry in archive:
            if entry.isfile() and (content := archive.extractfile(entry)):
                yield _Member(_name(entry.name.encode(errors="surrogateescape")), entry.size, entry.mtime, content)


def _name(written: bytes) -> str:
    return written.decode() if written.isascii() else decode(written)
