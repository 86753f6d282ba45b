"""Digests of saved searches.

Writing a digest and recording its groups as reported are one transaction, and sending comes after. So a crash or a dead
mail server delays a digest, and never loses it or puts a record in a second one.
"""

import logging
from bisect import bisect_right
from collections.abc import Sequence
from datetime import datetime, time, timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.http import QueryDict
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import ngettext

from crawler.models import Site
from inbox.models import Delivery, Reported, SavedSearch
from inbox.shelves import Shelves
from records import bulk, notify
from search import finding
from search.clauses import Not, groups_above, in_groups
from search.errors import Unavailable
from search.views.items import items_of

# A digest lists this many, and links to the rest.
MOST_LISTED = 100
# In a chat, as many as fit. WeCom is the strictest, at 2,048 bytes for the text with its subject.
CHAT_BYTES = 2000
MORNING = time(7)
# A morning digest that is this late was slept through, as were the night's crawls. It gives them this long.
CATCHING_UP = timedelta(minutes=10)
# How long a sender may take before another assumes that it died. Each failure doubles the wait, up to the longest.
FIRST_WAIT = timedelta(minutes=2)
LONGEST_WAIT = timedelta(hours=4)

log = logging.getLogger(__name__)


def schedule(search: SavedSearch) -> None:
    """Call after `frequency` changes. A digest that is switched on reports what arrives from then on."""
    if search.next_digest_at is None and search.frequency != SavedSearch.Frequency.NEVER:
        search.report_after = finding.newest_group(Shelves(search.inbox).kind)
    search.next_digest_at = _next_time(search.frequency, timezone.now())
    if search.next_digest_at is None:
        search.deliveries.all().delete()


def send_due() -> None:
    _wait_for_missed_crawls()
    due = SavedSearch.objects.filter(next_digest_at__lte=timezone.now(), inbox__user__is_active=True)
    for search in due.select_related("inbox__user"):
        try:
            with translation.override(search.language):
                _write(search)
        except Unavailable:
            break
        except Exception:
            # One search that cannot be run must not hold up everybody else's.
            log.exception("The digest of saved search %d could not be written.", search.id)
    waiting = Delivery.objects.filter(due_at__lte=timezone.now()).order_by("due_at")
    for delivery in waiting.select_related("channel", "search__inbox__user"):
        # The reason for a failure is shown on the search's page.
        with translation.override(delivery.search.language):
            _send(delivery)


def _wait_for_missed_crawls() -> None:
    now = timezone.now()
    missed = SavedSearch.objects.filter(frequency=SavedSearch.Frequency.DAILY, next_digest_at__lt=now - CATCHING_UP)
    if missed.exists() and Site.objects.filter(enabled=True).exclude(next_run_at=None).exists():
        missed.update(next_digest_at=now + CATCHING_UP)


def _write(search: SavedSearch) -> None:
    now, user, shelves = timezone.now(), search.inbox.user, Shelves(search.inbox)
    destinations: list[Any] = [None] if search.by_email and user.email else []
    destinations += search.channels.filter(users=user)
    reported = list(search.reported.values_list("group", flat=True))
    selection = shelves.select(QueryDict(search.params), "unread")
    selection = selection.narrowed(groups_above(search.report_after), Not(in_groups(reported)))
    # With nowhere to send it, nothing counts as reported.
    groups = finding.matching_groups(selection) if destinations else []
    listed = groups
    if len(groups) > 1:
        # In the search's own order, and only those counted above, though more may have arrived since.
        first = finding.search(selection.narrowed(Not(groups_above(groups[-1]))), MOST_LISTED, facets=False).groups
        listed = sorted(set(first).intersection(groups), key=first.index)
    items = items_of(shelves.kind, finding.shown_records(shelves.kind, listed), selection.parsed)
    deliveries = [_fitted(search, channel, items, len(groups)) for channel in destinations] if items else []
    with transaction.atomic():
        unclaimed = SavedSearch.objects.filter(id=search.id, next_digest_at=search.next_digest_at)
        if unclaimed.update(next_digest_at=_next_time(search.frequency, now)) and deliveries:
            for chunk in bulk.chunks(groups):
                rows = [{"search_id": search.id, "group": group} for group in chunk]
                bulk.insert(Reported, rows, on_conflict="DO NOTHING")
            Delivery.objects.bulk_create(deliveries)


def _fitted(search: SavedSearch, channel: Any, items: Sequence[Any], total: int) -> Delivery:
    if channel:

        def size(number: int) -> int:
            delivery = _compose(search, channel, items[:number], total)
            return len(f"{delivery.subject}{delivery.text}".encode())

        items = items[: max(1, bisect_right(range(1, len(items) + 1), CHAT_BYTES, key=size))]
    return _compose(search, channel, items, total)


def _compose(search: SavedSearch, channel: Any, items: Sequence[Any], total: int) -> Delivery:
    subject = ngettext("%(name)s: %(number)d new result", "%(name)s: %(number)d new results", total)
    context: dict[str, Any] = {
        "title": subject % {"name": search.name, "number": total},
        "items": items,
        "more": total - len(items),
        "warning": _warning(search),
        "link": settings.SITE_URL + search.path("unread"),
        "settings_link": settings.SITE_URL + reverse("saved-search", args=[search.id]),
    }
    return Delivery(
        search=search,
        channel=channel,
        subject=context["title"],
        text=render_to_string("inbox/digest.txt", context),
        html="" if channel else render_to_string("inbox/digest.html", context),
        due_at=timezone.now(),
    )


def _warning(search: SavedSearch) -> str:
    """Alerts go to admins only, and a reader must not take a broken source for a quiet one."""
    count = Site.objects.filter(kind=search.inbox.kind, enabled=True, health__in=Site.TROUBLED).count()
    warning = ngettext(
        "%(count)s source cannot be read, so its newest records may be missing.",
        "%(count)s sources cannot be read, so their newest records may be missing.",
        count,
    )
    return warning % {"count": count} if count else ""


def _send(delivery: Delivery) -> None:
    row, user = Delivery.objects.filter(id=delivery.id), delivery.search.inbox.user
    wait = min(FIRST_WAIT * 2 ** min(delivery.attempts, 10), LONGEST_WAIT)
    if not row.filter(attempts=delivery.attempts).update(attempts=delivery.attempts + 1, due_at=timezone.now() + wait):
        return
    try:
        if delivery.channel:
            notify.send_apprise(delivery.channel.url, delivery.subject, delivery.text)
        elif user.email:
            # A crash just after the server accepts it sends it again, and by this id the mailbox keeps one.
            message_id = f"<{delivery.id}@gleanery.invalid>"
            notify.send_email([user.email], delivery.subject, delivery.text, delivery.html, message_id=message_id)
    except notify.NotSent as error:
        row.update(error=str(error))
    else:
        row.delete()


def _next_time(frequency: str, now: datetime) -> datetime | None:
    match frequency:
        case SavedSearch.Frequency.SOON:
            return now
        case SavedSearch.Frequency.HOURLY:
            return now + timedelta(hours=1)
        case SavedSearch.Frequency.DAILY:
            local = timezone.localtime(now)
            morning = datetime.combine(local.date(), MORNING, local.tzinfo)
            return morning if morning > local else morning + timedelta(days=1)
    return None
