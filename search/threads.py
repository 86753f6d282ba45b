"""Runs a search's passes side by side. Both engines work outside Python's lock."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

_pool = ThreadPoolExecutor(4, "search")


def together(first: Callable[[], Any], *others: Callable[[], Any]) -> list[Any]:
    """Each call's result. They must not use the database.

    The caller makes any call that no thread has begun, so a busy pool delays nobody, and calls may nest.
    """
    begun = [_pool.submit(call) for call in others]
    return [first(), *(call() if job.cancel() else job.result() for call, job in zip(others, begun, strict=True))]
