"""Turns a file's bytes into text."""

import codecs
import io
from collections.abc import Callable
from typing import IO, cast

from django.utils.translation import gettext as _

from records.decoding import encoding_of
from records.errors import UserError
from records.tables.formats.sheet import size_of

HEAD_BYTES = 2 * 1024**2
# Stands for bytes that cannot be decoded. No real text holds it, unlike U+FFFD.
UNDECODABLE = "\udc80"
codecs.register_error("gleanery.mark", lambda error: (UNDECODABLE, getattr(error, "end", 0)))


def open_text(file: IO[bytes]) -> tuple[io.TextIOWrapper, str]:
    """The text, and a copy of its beginning."""
    data = file.read(HEAD_BYTES)
    file.seek(0)
    if len(data) == HEAD_BYTES:
        # End on a whole character. In UTF-16 that is at an even offset.
        end = max(data.rfind(b"\n"), data.rfind(b"\r"), data.rfind(b","))
        data = data[: end + end % 2]
    encoding = encoding_of(data)
    head = data.decode(encoding, "gleanery.mark").lstrip("\ufeff")
    if head.count(UNDECODABLE) + head.count("\0") > 10 + len(head) // 50:
        raise UserError(_("It is not text in UTF-8, GB18030 or UTF-16. Save it again as XLSX, or as CSV in UTF-8."))
    if not head.strip():
        raise UserError(_("It is empty."))
    encoding = "utf_8_sig" if encoding == "utf_8" else encoding
    return io.TextIOWrapper(file, encoding, "gleanery.mark", newline=""), head


def progress_of(text: io.TextIOWrapper) -> Callable[[int], float]:
    size = size_of(bytes_of(text))
    return lambda number: bytes_of(text).tell() / size


def bytes_of(text: io.TextIOWrapper) -> IO[bytes]:
    return cast(IO[bytes], text.buffer)


def not_text() -> str:
    return _("it holds bytes that are not text in the file's encoding")


def printable(text: str) -> str:
    return text[:10_000].replace(UNDECODABLE, "\ufffd").rstrip()
