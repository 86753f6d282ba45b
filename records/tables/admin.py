"""The upload page. It only writes the row and the file: the workers do the reading."""

from itertools import islice
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path
from django.utils.translation import gettext_lazy as _

from records.kinds import get_kind
from records.models.upload import Upload
from records.tables.forms import ColumnsForm, UploadForm
from records.tables.summary import Summary, rejects_csv
from records.tables.uploads import UNFINISHED, State, rejects_of

REJECTS_SHOWN = 10


@admin.register(Upload)
class UploadAdmin(admin.ModelAdmin):
    form = UploadForm
    list_display = ("name", "holds", "state", "read", "new", "rejected", "created_at")
    list_filter = ("state",)
    ordering = ("-id",)

    def get_urls(self) -> list[Any]:
        rejected = self.admin_site.admin_view(self.rejected_view)
        return [path("<int:object_id>/rejected.csv", rejected, name="records_upload_rejected"), *super().get_urls()]

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        context = {"title": _("Import a file"), "show_save_and_add_another": False, "show_save_and_continue": False}
        # The inherited view would hold the database's write lock while the file is copied into storage.
        return self._changeform_view(request, None, form_url, context)  # type: ignore[attr-defined]

    def response_add(self, request: HttpRequest, obj: Upload, post_url_continue: str | None = None) -> HttpResponse:
        return redirect("admin:records_upload_change", obj.id)

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        upload = self._readable(request, object_id)
        form = ColumnsForm(upload, request.POST or None) if upload.state == State.REVIEW else None
        if request.method == "POST":
            if not self.has_add_permission(request):
                raise PermissionDenied
            if not form or form.is_valid():
                waiting = Upload.objects.filter(id=upload.id, state=State.REVIEW)
                waiting.update(state=State.SPLITTING, choices=form.choices() if form else {})
                return redirect(request.path)
        kind, summary = get_kind(upload.kind), Summary(**upload.summary)
        context = self.admin_site.each_context(request) | {
            "title": upload.name,
            "opts": self.opts,
            "upload": upload,
            "kind": kind,
            "form": form,
            "is_working": upload.state in (State.NEW, *UNFINISHED),
            "percent": min(100, int(100 * upload.share * summary["read"] / max(upload.row_count, 1))),
            "summary": summary.describe(kind) if summary["read"] else [],
            "rejects": list(islice(rejects_of(upload), REJECTS_SHOWN)) if summary["rejected"] else [],
            "contents": upload.contents.order_by("id"),
            "can_delete": self.has_delete_permission(request, upload),
        }
        headers = {"Refresh": "1" if upload.state == State.NEW else "2"} if context["is_working"] else {}
        return TemplateResponse(request, "admin/records/upload/detail.html", context, headers=headers)

    def rejected_view(self, request: HttpRequest, object_id: int) -> StreamingHttpResponse:
        return StreamingHttpResponse(
            rejects_csv(rejects_of(self._readable(request, str(object_id)))),
            content_type="text/csv; charset=utf-8",
            headers={"Content-Disposition": 'attachment; filename="rejected.csv"'},
        )

    def _readable(self, request: HttpRequest, object_id: str) -> Upload:
        if not (self.has_view_permission(request) or self.has_add_permission(request)):
            raise PermissionDenied
        if upload := self.get_object(request, object_id):
            return upload
        raise Http404

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """The parts are no concern of the user's, and listing them would load the whole file."""
        return [str(upload) for upload in objs], {self.opts.verbose_name_plural: len(objs)}, set(), []

    def delete_model(self, request: HttpRequest, obj: Upload) -> None:
        self.delete_queryset(request, Upload.objects.filter(id=obj.id))

    def delete_queryset(self, request: HttpRequest, queryset: Any) -> None:
        files = [upload.file for upload in queryset]
        queryset.delete()
        transaction.on_commit(lambda: [file.delete(save=False) for file in files], robust=True)

    @admin.display(description=_("kind of record"))
    def holds(self, upload: Upload) -> str:
        return str(get_kind(upload.kind).model._meta.verbose_name_plural)

    @admin.display(description=_("rows read"))
    def read(self, upload: Upload) -> int:
        return Summary(**upload.summary)["read"]

    @admin.display(description=_("new"))
    def new(self, upload: Upload) -> int:
        return Summary(**upload.summary)["new"]

    @admin.display(description=_("rejected"))
    def rejected(self, upload: Upload) -> int:
        return Summary(**upload.summary)["rejected"]
