"""The admin that every kind of record shares. No page reads the rows of a whole table."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any, ClassVar

from django.contrib import admin, messages
from django.contrib.admin.actions import delete_selected
from django.db import transaction
from django.db.models import Max, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from records import outbox
from records.addresses import clean_url
from records.drafts import make_draft
from records.edits import edit
from records.folding import decisions
from records.forms import PREFIX, RecordForm, form_for
from records.hashing import hash64
from records.kinds import Kind, kind_of
from records.lifecycle import set_closed
from records.models import Record
from records.store import store
from records.tables import admin as _uploads  # noqa: F401

MOST_SEARCHED = 50_000
# The page that confirms a deletion has a field for each record, and Django takes 1,000 fields.
MOST_CHOSEN = 900


class SourceFilter(admin.SimpleListFilter):
    title = _("source")
    parameter_name = "source"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Iterator[tuple[str, str]]:
        # Hopping from one source to the next reads an index entry for each, where DISTINCT reads them all.
        sources, source = model_admin.model.objects.order_by("source").values_list("source", flat=True), ""
        for _count in range(200):
            if (source := sources.filter(source__gt=source).first()) is None:
                return
            yield source, source

    def queryset(self, request: HttpRequest, queryset: QuerySet[Record]) -> QuerySet[Record]:
        return queryset.filter(source=self.value()) if self.value() else queryset


class RecordAdmin(admin.ModelAdmin):
    # A kind's own columns for the list, and those that it reads from the source's text.
    columns: tuple[str, ...] = ()
    values: tuple[str, ...] = ()

    change_list_template = "admin/records/record_list.html"
    list_display_links = ("heading",)
    list_filter = (SourceFilter,)
    list_per_page = 50
    ordering = ("-id",)
    sortable_by = ()
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    search_fields: ClassVar[tuple[str, ...]] = ("title",)
    search_help_text = _("Ids, an address, or words to find among the newest 50,000 records.")
    actions = ("split", "join", "release", "close", "reopen", "delete_selected")

    @cached_property
    def kind(self) -> Kind:
        return kind_of(self.model)

    def get_list_display(self, request: HttpRequest) -> Any:
        closed, copies = ["closed_at"] * self.kind.closes, ["copies"] * bool(self.kind.sameness)
        return ["id", "heading", *self.columns, "source", "published_at", *closed, *copies]

    def get_actions(self, request: HttpRequest) -> Any:
        unfit = ("split", "join", "release") * (not self.kind.sameness) + ("close", "reopen") * (not self.kind.closes)
        return {name: action for name, action in super().get_actions(request).items() if name not in unfit}

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[Any, bool]:
        if url := clean_url(search_term):
            return queryset.filter(key=hash64(url)), False
        words = search_term.replace(",", " ").split()[:50]
        if words and all(re.fullmatch(r"[0-9]{1,18}", word) for word in words):
            return queryset.filter(id__in=words), False
        if words:
            newest = self.model.objects.aggregate(id=Max("id"))["id"] or 0
            queryset = queryset.filter(id__gt=newest - MOST_SEARCHED)
        return super().get_search_results(request, queryset, " ".join(words))

    def get_form(self, request: HttpRequest, obj: Record | None = None, change: bool = False, **options: Any) -> Any:
        return form_for(self.kind)

    def get_fieldsets(self, request: HttpRequest, obj: Record | None = None) -> Any:
        # The address is the record's identity, so it is typed only once.
        typed = [PREFIX + name for name in self.kind.fields if not (obj and name == "url")]
        if not obj:
            return [(None, {"fields": typed})]
        if not self.has_change_permission(request, obj):
            typed = ["title", *sorted(self.kind.verbatim)]
        return [
            (_("As the source wrote it"), {"fields": [*typed, "extra"]}),
            (_("As it was read"), {"fields": self.get_readonly_fields(request, obj)}),
        ]

    def get_readonly_fields(self, request: HttpRequest, obj: Record | None = None) -> Any:
        closed, folding = (
            ["closed_at"] * self.kind.closes,
            ["copies", "fold_reason", "pinned"] * bool(self.kind.sameness),
        )
        return ["url", "source", "published_at", *self.values, "added_at", *closed, *folding] if obj else []

    def save_model(self, request: HttpRequest, obj: Record, form: RecordForm, change: bool) -> None:
        if change:
            edit(self.kind, obj.id, form.raw(), form.cleaned_data["extra"])
        else:
            draft = make_draft(self.kind, form.raw(), source="admin", as_of=timezone.localtime())
            obj.id = store(self.kind, [draft]).ids[draft.key]
        obj.refresh_from_db()
        _make_searchable()

    def delete_model(self, request: HttpRequest, obj: Record) -> None:
        super().delete_model(request, obj)
        _make_searchable()

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Record]) -> None:
        super().delete_queryset(request, queryset)
        _make_searchable()

    @admin.display(description=_("title"))
    def heading(self, record: Record) -> str:
        return Truncator(record.title[:200]).chars(60)

    @admin.display(description=_("copies"))
    def copies(self, record: Record) -> str:
        label = _("Copy of %(id)s") % {"id": record.duplicate_of} if record.duplicate_of else _("Shown")
        opts = self.model._meta
        page = reverse(f"admin:{opts.app_label}_{opts.model_name}_changelist")
        return format_html('<a href="{}?group={}">{}</a>', page, record.group, label)

    @admin.action(description=_("Split: each is a record of its own"), permissions=["change"])
    def split(self, request: HttpRequest, records: QuerySet[Record]) -> None:
        self._decide(request, records, decisions.split, _("Records split off: %(count)s."))

    @admin.action(description=_("Join: these are copies of one record"), permissions=["change"])
    def join(self, request: HttpRequest, records: QuerySet[Record]) -> None:
        self._decide(request, records, decisions.join, _("Groups that are now one: %(count)s."))

    @admin.action(description=_("Undo splits and joins"), permissions=["change"])
    def release(self, request: HttpRequest, records: QuerySet[Record]) -> None:
        self._decide(request, records, decisions.release, _("Records grouped by the rules again: %(count)s."))

    @admin.action(description=_("Close"), permissions=["change"])
    def close(self, request: HttpRequest, records: QuerySet[Record]) -> None:
        count = set_closed(self.kind, list(records.values_list("id", flat=True)), timezone.now())
        self._report(request, _("Records closed: %(count)s."), count)

    @admin.action(description=_("Reopen"), permissions=["change"])
    def reopen(self, request: HttpRequest, records: QuerySet[Record]) -> None:
        count = set_closed(self.kind, list(records.values_list("id", flat=True)), None)
        self._report(request, _("Records reopened: %(count)s. Those past their end date stay closed."), count)

    @admin.action(description=_("Delete"), permissions=["delete"])
    def delete_selected(self, request: HttpRequest, records: QuerySet[Record]) -> Any:
        return delete_selected(self, request, records) if self._chosen(request, records) else None

    def _decide(self, request: HttpRequest, records: QuerySet[Record], decide: Any, message: Any) -> None:
        if ids := self._chosen(request, records):
            self._report(request, message, decide(self.kind, ids))

    def _chosen(self, request: HttpRequest, records: QuerySet[Record]) -> list[int]:
        ids = list(records.values_list("id", flat=True)[: MOST_CHOSEN + 1])
        if len(ids) > MOST_CHOSEN:
            self.message_user(request, _("Choose at most %(count)s records.") % {"count": MOST_CHOSEN}, messages.ERROR)
            return []
        return ids

    def _report(self, request: HttpRequest, message: Any, count: int) -> None:
        _make_searchable()
        self.message_user(request, message % {"count": count})


def _make_searchable() -> None:
    transaction.on_commit(lambda: outbox.drain(wait=False), robust=True)
