"""Keeps each day's reports in the database."""

from django.db import transaction
from django.utils import timezone

from jobs.kind import KIND
from jobs.market.currency import settle
from jobs.reports.computing import REPORTS
from records import outbox
from records.models import Counter
from search.selection import Selection


def store_today() -> None:
    """Replaces today's rows. Before the first job is collected, nothing is stored: that is not a market of none."""
    if not KIND.model.objects.exists():
        return
    outbox.drain()
    today, selection = timezone.localdate(), settle(Selection(KIND)).selection
    computed = [(report, report.rows(selection, today)) for report in REPORTS.values()]
    with transaction.atomic():
        # Two runs that overlap would otherwise each add their rows.
        Counter.take("reports", 0)
        for report, rows in computed:
            stored, more = report.model._default_manager, {"currency": selection.currency} if report.has_pay else {}
            stored.filter(process_date=today).delete()
            stored.bulk_create([report.model(**row, **more) for row in rows])
