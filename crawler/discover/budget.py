"""A limit on the time that working out one page may take, since the page chooses how deeply it nests."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.utils.translation import gettext as _

from records.errors import UserError

SECONDS = 15.0
_end: ContextVar[float | None] = ContextVar("end", default=None)


@contextmanager
def limited() -> Iterator[None]:
    """It counts processor time, so a busy machine gives the same answer."""
    token = _end.set(_end.get() or time.thread_time() + SECONDS)
    try:
        yield
    finally:
        _end.reset(token)


def check() -> None:
    if (end := _end.get()) and time.thread_time() > end:
        raise UserError(_("This page is too large or too deeply nested to work out. Write its recipe by hand."))
