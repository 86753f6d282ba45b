from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.defaultfilters import linebreaksbr
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from crawler.models import QueuedPages


@admin.register(QueuedPages)
class QueuedPagesAdmin(admin.ModelAdmin):
    list_display = ["source", "queued_at", "state"]
    list_display_links = None

    def get_queryset(self, request: HttpRequest) -> QuerySet[QueuedPages]:
        return super().get_queryset(request).defer("batch")

    def has_module_permission(self, request: HttpRequest) -> bool:
        return super().has_module_permission(request) and QueuedPages.objects.exists()

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: QueuedPages | None = None) -> bool:
        return False

    @admin.display(description=_("could not be read"))
    def state(self, queued: QueuedPages) -> str:
        return linebreaksbr(queued.problems) or gettext("Waiting for a worker")
