"""Spreads a function over every core."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import chain
from operator import length_hint

from records.errors import UserError
from records.processes import WORTH_A_PROCESS, set_up_helper, spare_cores, spawning

# Beyond this, the one process that takes the results cannot keep up.
MAX_PROCESSES = 16


def parallel_map[Item, Result](function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`, in order, with only a few items in flight, so that memory stays flat.

    The function, items and results must pickle, and an item should be a batch: tens of milliseconds of work. This
    process works too. It does all the items if there are few, or if it may not have children.
    """
    remaining, spent = iter(items), 0.0
    helpers = min(spare_cores(), MAX_PROCESSES - 1)
    for number, item in enumerate(remaining):
        # Of a list, the work to come can be told from the first items.
        to_come = spent / max(number - 1, 1) * length_hint(remaining)
        if helpers and max(spent, to_come / 4) >= WORTH_A_PROCESS:
            yield from _spread(function, chain([item], remaining), helpers)
            return
        started = time.perf_counter()
        result = function(item)
        # The first call also pays for imports and caches, which says nothing of the size of the job.
        spent += time.perf_counter() - started if number else 0
        yield result


def _spread[Item, Result](function: Callable[[Item], Result], items: Iterator[Item], helpers: int) -> Iterator[Result]:
    pool = ProcessPoolExecutor(helpers, spawning, initializer=set_up_helper)
    pending: deque[Future[Result]] = deque()
    try:
        ready = [pool.submit(os.getpid) for _ in range(helpers)]
        for item in items:
            is_up = any(future.done() for future in ready)
            if is_up and sum(not future.done() for future in pending) <= 2 * helpers:
                pending.append(pool.submit(function, item))
            else:
                # Rather than wait for the others, do this one here.
                pending.append(Future())
                pending[-1].set_result(function(item))
            while pending and (pending[0].done() or len(pending) > 2 * helpers + 2):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenProcessPool as error:
        raise UserError("A worker process was killed, perhaps for lack of memory. Run the command again.") from error
    finally:
        pool.shutdown(cancel_futures=True)
