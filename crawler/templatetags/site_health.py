from datetime import timedelta
from typing import Any

from django import template
from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from crawler.models import Site

register = template.Library()

# Far longer than the scheduler takes, and so a sign that it is not running.
OVERDUE = timedelta(minutes=15)


@register.simple_tag
def site_notices(user: Any) -> dict[str, Any]:
    """What a reader has to know in order to trust an empty list."""
    # The error page is rendered with no user, perhaps because the database is down.
    if not (user and (user.is_authenticated or settings.PUBLIC)):
        return {}
    late = timezone.now() - OVERDUE
    noteworthy = Q(enabled=True) & (Q(health__in=Site.TROUBLED) | Q(next_run_at__lt=late)) | Q(is_demo=True)
    sites = list(Site.objects.filter(noteworthy).defer("recipe", "cookies", "fill"))
    real = [site for site in sites if not site.is_demo]
    return {
        "troubled": [site for site in real if site.health in Site.TROUBLED],
        "overdue": any(site.next_run_at and site.next_run_at < late for site in real),
        "demo": len(real) < len(sites),
    }
