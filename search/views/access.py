"""How a view says who may use it. `config.access` enforces this; a view that says nothing needs a sign-in.

A view's class says the same with the attribute `readable`. With `for_programs` it takes an API token in place of a
sign-in, and answers a stranger 401 rather than with the sign-in page.
"""

from collections.abc import Callable
from typing import Any, TypeVar

View = TypeVar("View", bound=Callable[..., Any])


def readable(view: View) -> View:
    """Open to strangers when the installation is public."""
    view.readable = True  # type: ignore[attr-defined]
    return view


def says(view: Callable[..., Any], attribute: str) -> bool:
    return getattr(view, attribute, False) or getattr(getattr(view, "view_class", None), attribute, False)
