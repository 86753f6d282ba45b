"""How a view says who may use it, for `config.middleware.access`. A view that says nothing needs a sign-in."""

from collections.abc import Callable
from typing import Any


def readable[View: Callable[..., Any]](view: View) -> View:
    """Open to strangers when the installation is public."""
    view.readable = True  # type: ignore[attr-defined]
    return view


def for_programs[View: Callable[..., Any]](view: View) -> View:
    """Takes an API token in place of a sign-in, and answers a stranger 401 rather than with the sign-in page."""
    view.for_programs = True  # type: ignore[attr-defined]
    return view
