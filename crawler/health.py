"""Judges each site by its runs, and tells the admins once when one breaks."""

import logging
from collections import Counter
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.contrib.auth.models import User
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from crawler.faults import BLOCKED, DOWN, Reason
from crawler.models import Run, Site
from records.notify import NotSent, can_send_email, send_apprise, send_email

logger = logging.getLogger(__name__)

QUIET_AFTER = timedelta(days=7)
# Fill rates are compared over this many records, however many runs it takes to see them.
SAMPLE = 10
# A field is lost when it used to be in half the records, and is now in a tenth as many.
USUAL_SHARE, LOST_SHARE = 0.5, 0.1
# New pages that failed since a record was last read, over any number of runs.
UNREAD_PAGES = 3


def health_for(reason: str) -> Site.Health:
    return Site.Health.BLOCKED if reason in BLOCKED else Site.Health.DOWN if reason in DOWN else Site.Health.BROKEN


def assess(run: Run) -> None:
    """Update the site of a run that has just ended. The caller saves it."""
    site, now = run.site, timezone.now()
    if run.new or not site.fresh_at:
        site.fresh_at = now
    lost, unread = _lost_fields(run), _unread_pages(run)
    if run.outcome == Run.Outcome.STOPPED:
        return
    if run.outcome in Site.TROUBLED:
        reason, detail = run.reason, run.detail
    elif unread.total() >= UNREAD_PAGES:
        reason, detail = unread.most_common()[0][0], ""
    elif lost:
        reason, detail = Reason.FIELD_LOST, lost
    else:
        site.health = Site.Health.QUIET if site.fresh_at < now - QUIET_AFTER else Site.Health.HEALTHY
        site.reason, site.detail, site.alerted = run.reason, run.detail, False
        return
    site.health, site.reason, site.detail = health_for(reason), reason, detail


def _lost_fields(run: Run) -> str:
    """Keeps in `site.fill` the usual share of each field, the sample being gathered, and the last verdict."""
    fill = run.site.fill
    size = fill.get("size", 0) + run.counted("records", "drafted")
    sample = Counter(fill.get("sample", {})) + Counter(run.tallies.get("filled", {}))
    if size < SAMPLE:
        fill |= {"size": size, "sample": sample}
        return fill.get("lost", "")
    usual, shares = fill.get("usual", {}), {name: count / size for name, count in sample.items()}
    lost = ", ".join(
        f"{name} {share:.0%} → {shares.get(name, 0):.0%}"
        for name, share in usual.items()
        if share >= USUAL_SHARE and shares.get(name, 0) <= share * LOST_SHARE
    )
    if not lost:
        # A moving mean, so that a sample which straddles the break does not become the new normal.
        before = usual or shares
        usual = {name: 0.8 * before.get(name, 0) + 0.2 * shares.get(name, 0) for name in before | shares}
    fill |= {"size": 0, "sample": {}, "usual": usual, "lost": lost}
    return lost


def _unread_pages(run: Run) -> Counter[str]:
    failed = Counter(run.site.fill.get("unread", {})) + Counter(run.tallies.get("first failures", {}))
    run.site.fill["unread"] = Counter() if run.counted("records", "read") else failed
    return run.site.fill["unread"]


def alert_admins() -> None:
    """If no message gets through, the next call tries again."""
    senders = [partial(send_apprise, url) for url in settings.ALERT_URLS]
    admins = User.objects.filter(is_superuser=True, is_active=True).exclude(email="")
    if can_send_email() and (addresses := [admin.email for admin in admins]):
        senders.append(partial(send_email, addresses))
    for site in Site.objects.filter(health__in=Site.TROUBLED, alerted=False) if senders else ():
        if not Site.objects.filter(id=site.id, alerted=False).update(alerted=True):
            continue
        message, sent = _alert(site), False
        for send in senders:
            try:
                send(*message)
                sent = True
            except NotSent as error:
                logger.warning("The alert about %s was not sent: %s", site.name, error)
        if not sent:
            Site.objects.filter(id=site.id).update(alerted=False)


def _alert(site: Site) -> tuple[str, str]:
    """In each language, since it goes to several admins and chat groups."""
    subjects, lines = [], []
    for code, _name in settings.LANGUAGES:
        with translation.override(code):
            subjects.append(_("Gleanery cannot read %(site)s") % {"site": site.name})
            lines.append(f"{site.get_health_display()} · {site.problem}")
    link = settings.SITE_URL + reverse("admin:crawler_site_change", args=[site.id])
    return " · ".join(subjects), "\n".join([*lines, "", link])
