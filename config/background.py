"""Celery's beat and worker for `serve` with no broker. A new process imports this before Django is set up."""

import multiprocessing
import os
import threading
import time
from multiprocessing.process import BaseProcess

lazy from celery.beat import Service

from records.processes import set_up_child, spawning, watch_for_stop
lazy from config.celery import app

THREADS = 8


class Background:
    """One child process, started again if it dies."""

    def __init__(self) -> None:
        self._stopping = threading.Event()
        self._process = self._start()
        self._keeper = threading.Thread(target=self._keep_alive, name="keeper", daemon=True)
        self._keeper.start()

    def stop(self) -> None:
        self._stopping.set()
        self._keeper.join()
        _end([self._process], seconds=12)

    def _start(self) -> BaseProcess:
        process = spawning.Process(target=_main, name="tasks")
        process.start()
        return process

    def _keep_alive(self) -> None:
        while not self._stopping.wait(3):
            if not self._process.is_alive():
                self._process = self._start()


def _end(processes: list[BaseProcess], seconds: float) -> None:
    for process in processes:
        process.terminate()
    for process in processes:
        process.join(seconds)
        process.kill()


def _main() -> None:
    should_stop = watch_for_stop()
    set_up_child()
    app.set_default()
    # With no host name, kombu logs a warning.
    app.conf.broker_read_url = app.conf.broker_write_url = "memory://localhost/"
    app.conf.broker_transport_options = {"polling_interval": 0.1}
    # With a limit, the worker would wait for acknowledgements, which it sends only every two seconds.
    worker = app.WorkController(
        pool_cls="threads",
        concurrency=THREADS,
        prefetch_multiplier=0,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    beat = Service(app, scheduler_cls=app.conf.beat_scheduler)
    threads = [threading.Thread(target=service.start, daemon=True) for service in (worker, beat)]
    for thread in threads:
        thread.start()
    while not should_stop() and all(thread.is_alive() for thread in threads):
        time.sleep(0.2)
    _end(multiprocessing.active_children(), seconds=10)
    # Every task is safe to kill, so none is waited for.
    os._exit(0)
