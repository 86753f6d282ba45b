"""The links at the top of every page."""

from contextlib import suppress
from typing import Any

from django import template
from django.conf import settings
from django.urls import NoReverseMatch, reverse
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from records.kinds import all_kinds

register = template.Library()


@register.simple_tag(takes_context=True)
def sections(context: template.Context) -> list[dict[str, Any]]:
    request: Any = context.get("request")
    if not hasattr(request, "user") or not (request.user.is_authenticated or settings.PUBLIC):
        return []
    labels, dashboards = {}, {}
    for kind in all_kinds():
        meta = kind.model._meta
        labels[f"/{kind.plural}/"] = capfirst(meta.verbose_name_plural)
        with suppress(NoReverseMatch):
            dashboards[reverse(f"{kind.plural}-dashboard")] = capfirst(
                _("%(kind)s charts") % {"kind": meta.verbose_name}
            )
    labels |= dashboards
    if request.user.is_staff:
        labels[reverse("admin:index")] = _("Admin")
    current = max((url for url in labels if request.path.startswith(url)), key=len, default=None)
    return [{"url": url, "label": label, "current": url == current} for url, label in labels.items()]


@register.filter
def page_title(rendered: str) -> SafeString:
    """Takes a block that has been rendered, and so escaped, already."""
    return mark_safe(f"{rendered.strip()} · Gleanery" if rendered.strip() else "Gleanery")
