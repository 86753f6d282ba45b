"""Filters for showing records."""

from collections.abc import Iterable
from datetime import datetime
from html import escape
from typing import Any
from urllib.parse import quote

from django import template
from django.utils import timezone
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from records.searchable import days_between
from search.facets import Count

register = template.Library()


@register.filter
def moment(value: datetime | str | None) -> datetime | None:
    """A time, from itself or from its ISO 8601 text."""
    return timezone.localtime(datetime.fromisoformat(value) if isinstance(value, str) else value) if value else None


@register.filter
def days_until(start: datetime | None, end: datetime | str | None) -> int | None:
    return days_between(start, moment(end))


@register.filter
def days_since(start: datetime | None) -> int | None:
    return days_until(start, timezone.now())


@register.filter
def day(value: datetime | str | None) -> str:
    local = moment(value)
    return local.date().isoformat() if local else ""


@register.filter
def age(value: datetime) -> str:
    days, date = days_since(value), day(value)
    if days is None or days > 30:
        text = date
    elif days < 2:
        text = _("yesterday") if days else _("today")
    else:
        text = ngettext("%(days)d day ago", "%(days)d days ago", days) % {"days": days}
    return mark_safe(f'<time datetime="{date}" title="{date}">{escape(text)}</time>')


@register.filter
def commas(number: float) -> str:
    return f"{number:,.0f}"


@register.filter
def shorten(text: str, length: int) -> str:
    """As `truncatechars`, which is slow even for a text that fits."""
    return text if len(text) <= length else Truncator(text).chars(length)


@register.filter
def label_of(record: Any, name: str) -> str:
    """As `get_NAME_display`, which translates every choice in order to show one."""
    value = getattr(record, name)
    return str(dict(record._meta.get_field(name).choices).get(value, value))


@register.simple_tag
def choices(name: str, counts: Iterable[Count]) -> SafeString:
    """A facet's check boxes. A page has hundreds, which a template takes ten times as long to draw."""
    boxes = []
    for one in counts:
        label, checked = escape(str(one.label)), " checked" * one.chosen
        boxes.append(
            f'<label class="choice" title="{label}"><input id="{name}:{quote(one.value)}" type="checkbox" '
            f'form="filters" name="{name}" value="{escape(one.value)}"{checked}>'
            f'<span>{label}</span> <small class="count">{one.count:,}</small></label>'
        )
    return mark_safe("\n".join(boxes))
