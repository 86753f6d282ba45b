from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern
from django.utils.decorators import method_decorator
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from crawler.admin.parts import CrawlerAdmin, badge
from crawler.admin.sites import CHANGE
from crawler.faults import describe
from crawler.models import Page, Run
from crawler.runs import retry_failures, stop_run
from records.kinds import get_kind

LISTED_FAILURES = 500
_TALLIES = {
    "retried": _("Tried again"),
    "skipped": _("Rows skipped"),
    "row only": _("Stored from the list alone"),
}


@admin.register(Run)
class RunAdmin(CrawlerAdmin):
    list_display = ["started_at", "site", "state", "pages", "new", "updated", "closed", "failed", "full"]
    list_filter = ["outcome", "site"]
    list_select_related = ["site"]
    show_full_result_count = False

    def get_urls(self) -> list[URLPattern]:
        return [
            self.route("<int:id>/stop/", self.stop_view, "stop", CHANGE),
            self.route("<int:id>/retry/", self.retry_view, "retry", CHANGE),
            *super().get_urls(),
        ]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Run | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Run | None = None) -> bool:
        return False

    @admin.display(description=_("outcome"), ordering="outcome")
    def state(self, run: Run) -> str:
        return badge(run.outcome, run.get_outcome_display())

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **options: Any) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        run = get_object_or_404(Run, id=object_id if object_id.isdecimal() else 0)
        reasons = run.failures.values_list("reason").annotate(count=Count("id")).order_by("-count")
        kind = get_kind(run.site.kind)
        labels = {target.name: target.label for target in kind.layout.all_targets}
        drafted = run.counted("records", "drafted")
        waiting = Page.objects.filter(site=run.site, state__in=[Page.State.QUEUED, Page.State.CLAIMED])
        return self.page(
            request,
            "run/run",
            title=str(run),
            run=run,
            plural=kind.plural,
            waiting=0 if run.ended_at else waiting.count(),
            failures=[
                (describe(reason), count, run.failures.filter(reason=reason).order_by("id")[:LISTED_FAILURES])
                for reason, count in reasons
            ],
            tallies=[
                (label, describe(reason), count)
                for group, label in _TALLIES.items()
                for reason, count in run.tallies.get(group, {}).items()
            ],
            filled={
                labels.get(name, name): round(100 * count / drafted)
                for name, count in run.tallies.get("filled", {}).items()
            },
        )

    @method_decorator(require_POST)
    def stop_view(self, request: HttpRequest, id: int) -> HttpResponse:
        stop_run(id)
        return redirect("admin:crawler_run_change", id)

    @method_decorator(require_POST)
    def retry_view(self, request: HttpRequest, id: int) -> HttpResponse:
        return redirect("admin:crawler_run_change", retry_failures(get_object_or_404(Run, id=id)).id)
