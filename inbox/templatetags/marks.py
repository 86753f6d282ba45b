from functools import cache

from django import template
from django.template.loader import render_to_string
from django.utils.translation import get_language

from inbox.marking import Marks
from records.kinds import Kind

register = template.Library()


@register.simple_tag
def mark_buttons(kind: Kind, marks: Marks) -> str:
    return _buttons(kind, marks, get_language())


@cache
def _buttons(kind: Kind, marks: Marks, language: str) -> str:
    """There are few states, and drawing them anew for each result took a fifth of the page's time."""
    return render_to_string("inbox/buttons.html", {"kind": kind, "marks": marks})
