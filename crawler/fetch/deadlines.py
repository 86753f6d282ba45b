"""A deadline for a whole request. A socket's own timeout starts again with every byte that a server drips."""

import contextlib
import socket
import threading
import time
from typing import Any, Self

_active: dict[int, Deadline] = {}
_starting = threading.Lock()
_watcher: threading.Thread | None = None


class Deadline:
    def __init__(self, seconds: float) -> None:
        self.at = time.monotonic() + seconds
        self.passed = False
        self.socket: socket.socket | None = None

    def __enter__(self) -> Self:
        global _watcher
        with _starting:
            if not (_watcher and _watcher.is_alive()):
                _watcher = threading.Thread(target=_watch, name="deadlines", daemon=True)
                _watcher.start()
        _active[threading.get_ident()] = self
        return self

    def __exit__(self, *exception: object) -> None:
        del _active[threading.get_ident()]


def watch(connected: Any) -> None:
    """Name the socket that this thread's request is about to wait on."""
    # TLS inside a proxy's TLS is a wrapper around the socket.
    _active[threading.get_ident()].socket = getattr(connected, "socket", connected)


def _watch() -> None:
    while True:
        time.sleep(0.25)
        for deadline in list(_active.values()):
            if deadline.socket and deadline.at < time.monotonic():
                deadline.passed = True
                with contextlib.suppress(OSError):
                    socket.socket.shutdown(deadline.socket, socket.SHUT_RDWR)
