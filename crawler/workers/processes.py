"""Starts workers in processes of their own. A new process imports this before Django is set up."""

from collections.abc import Callable, Collection
from multiprocessing.process import BaseProcess

lazy from django.db import OperationalError

from records.processes import cores, set_up_child, spawning, watch_for_stop
lazy from crawler.workers.worker import Worker


def start_worker(run_ids: Collection[int] | None, *, leads: bool) -> BaseProcess:
    """One that `leads` starts helpers of its own. It ends when it has nothing to do, or when this process does."""
    process = spawning.Process(target=_main, args=(run_ids, leads), name="crawler")
    process.start()
    return process


def crawl(run_ids: Collection[int] | None, until: Callable[[bool], bool]) -> None:
    """Work here, with a helper on each other core while there is enough to do."""
    worker, helpers = Worker(run_ids), list[BaseProcess]()
    has_guessed = False

    def should_end(is_idle: bool) -> bool:
        nonlocal has_guessed
        helpers[:] = [helper for helper in helpers if helper.is_alive()]
        # A helper takes a second to start, so the first is called as soon as there may be work for it.
        if (worker.needs_help or (worker.may_need_help and not has_guessed)) and len(helpers) < cores() - 1:
            helpers.append(start_worker(run_ids, leads=False))
            has_guessed = True
        return until(is_idle)

    try:
        worker.work(should_end)
    finally:
        for helper in helpers:
            helper.terminate()
        for helper in helpers:
            helper.join()


def _main(run_ids: Collection[int] | None, leads: bool) -> None:
    set_up_child()
    should_stop = watch_for_stop()

    def should_end(is_idle: bool) -> bool:
        return is_idle or should_stop()

    try:
        if leads:
            crawl(run_ids, should_end)
        else:
            Worker(run_ids).work(should_end)
    except OperationalError as error:
        raise SystemExit(f"A crawler stopped, since the database cannot be used: {error}") from None
