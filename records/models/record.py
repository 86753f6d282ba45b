import json
from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from records.folding.rules import Reason
lazy from records.edits import deleting, saving


class OrderedJSONField(models.JSONField):
    """Stored as text, since PostgreSQL's jsonb sorts an object's keys."""

    def db_type(self, connection: Any) -> str:
        return "text"

    def get_db_prep_value(self, value: Any, connection: Any, prepared: bool = False) -> str:
        return json.dumps(value, ensure_ascii=False)


class RecordQuerySet(models.QuerySet[Any]):
    def delete(self) -> tuple[int, dict[str, int]]:
        with deleting(self.model, self):
            return super().delete()

    # As in Django, `objects.delete()` must not exist.
    delete.queryset_only = delete.alters_data = True  # type: ignore[attr-defined]


class Record(models.Model):
    """One posting, letter or article, as one source gave it. Rows are written by `records.store`."""

    class FoldReason(models.TextChoices):
        TEXT = Reason.TEXT.value, _("Same title and nearly the same text")
        OVERLAP = Reason.OVERLAP.value, _("Same title, and most of the text is shared")
        RETITLED = Reason.RETITLED.value, _("Nearly the same text under a reworded title")
        DETAILS = Reason.DETAILS.value, _("Little or no text, and the title and details agree")
        ADMIN = Reason.ADMIN.value, _("Joined by an admin")

    id = models.BigAutoField(primary_key=True)
    # The hash of the address or, where there is none, of the content.
    key = models.BigIntegerField(unique=True, editable=False)
    url = models.TextField(_("address"), null=True, blank=True)
    source = models.CharField(_("source"), max_length=200, db_index=True)
    title = models.TextField(_("title"))
    published_at = models.DateTimeField(_("published"), null=True, blank=True)
    closed_at = models.DateTimeField(_("closed"), null=True, blank=True)
    added_at = models.DateTimeField(_("added"), editable=False)

    # The source's own text of each field that is read into other columns, and the time it was read at.
    raw = models.JSONField(default=dict, editable=False)
    as_of = models.DateTimeField(editable=False)
    # By field, an earlier time than that, for a relative date whose text has not changed since.
    first_seen = models.JSONField(null=True, editable=False)
    extra = OrderedJSONField(_("further fields"), default=dict, blank=True)
    # The hash of all that the source gave, to tell an edit from a repeat.
    digest = models.BigIntegerField(editable=False)

    # Shared by all copies. It outlives changes of the shown copy, so the index and read marks use it.
    group = models.BigIntegerField(editable=False)
    duplicate_of = models.BigIntegerField(null=True, editable=False)
    fold_reason = models.CharField(_("why folded"), max_length=8, choices=FoldReason, null=True, editable=False)
    # An admin has split or joined this record, so no rule may move it.
    pinned = models.BooleanField(_("grouped by an admin"), default=False, db_default=False, editable=False)

    objects: Any = RecordQuerySet.as_manager()

    class Meta:
        abstract = True
        indexes = [
            models.Index(fields=["group", "duplicate_of"], name="%(class)s_by_group"),
            models.Index(fields=["group"], condition=models.Q(pinned=True), name="%(class)s_pinned"),
        ]

    def __str__(self) -> str:
        return self.title

    def save(self, *args: Any, **options: Any) -> None:
        with saving(self):
            super().save(*args, **options)

    def delete(self, *args: Any, **options: Any) -> tuple[int, dict[str, int]]:
        with deleting(type(self), type(self).objects.filter(id=self.id)):
            return super().delete(*args, **options)

    @classmethod
    def derive(cls, rows: list[dict[str, Any]]) -> None:
        """Fill in, just before they are written, the columns that need the database and so are in no draft."""
