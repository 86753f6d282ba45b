"""Runs a function in a process of its own, since nothing can interrupt an XPath expression within the web server."""

import os
import threading
from collections.abc import Callable
from multiprocessing.process import BaseProcess
from typing import Any

from django.utils import translation
from django.utils.translation import gettext as _

from records.errors import UserError
from records.processes import set_up_child, spawning

SECONDS = 8.0
_START_SECONDS = 60
_IDLE_SECONDS = 600
_turn = threading.Lock()
# The process and the pipe to it. It is kept, so that only the first call waits for Django to start.
_helper: list[tuple[BaseProcess, Any]] = []


def isolated[T](function: Callable[..., T], *arguments: Any) -> T:
    """Raises UserError: the function's own, or one that names the selector which was running when time ran out."""
    if not _turn.acquire(timeout=SECONDS):
        raise UserError(_("Another preview is taking long. Try again."))
    try:
        outcome, result = _ask((function, arguments, translation.get_language(), SECONDS))
    finally:
        _turn.release()
    if outcome == "slow":
        raise UserError(_("This takes too long on the page, and was stopped: %(selector)s") % {"selector": result})
    if outcome == "refused":
        raise UserError(result)
    return result


def _ask(task: Any) -> tuple[str, Any]:
    if _helper and not _helper[0][0].is_alive():
        _discard()
    if not _helper:
        near, far = spawning.Pipe()
        _helper.append((spawning.Process(target=_serve, args=(far,), name="preview", daemon=True), near))
        _helper[0][0].start()
        far.close()
    pipe = _helper[0][1]
    try:
        pipe.send(task)
        answer = pipe.recv() if pipe.poll(SECONDS + _START_SECONDS) else ("slow", "")
    except EOFError, OSError:
        _discard()
        raise UserError(_("The preview failed. The server's log says why.")) from None
    if answer[0] == "slow":
        _discard()
    return answer


def _discard() -> None:
    process, pipe = _helper.pop()
    pipe.close()
    process.kill()
    process.join()


def _serve(pipe: Any) -> None:
    set_up_child()
    from crawler.extract.selectors import running

    def give_up() -> None:
        try:
            pipe.send(("slow", next(iter(running.values()), "")))
        finally:
            os._exit(1)

    while pipe.poll(_IDLE_SECONDS):
        try:
            function, arguments, language, seconds = pipe.recv()
        except EOFError:
            return
        watch = threading.Timer(seconds, give_up)
        watch.start()
        try:
            with translation.override(language):
                answer = "done", function(*arguments)
        except UserError as error:
            answer = "refused", str(error)
        finally:
            watch.cancel()
        pipe.send(answer)
