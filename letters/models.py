from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from records.models import Record
lazy from letters.statistics.likeness import group_alike


class Letter(Record):
    category = models.TextField(_("type"), null=True, blank=True)
    sender = models.TextField(_("sender"), null=True, blank=True)
    question = models.TextField(_("question"), null=True, blank=True)
    # In page order, each with `agency`, `replied_at` (ISO 8601) and `text`, any of which may be null.
    replies = models.JSONField(_("replies"), default=list, blank=True)
    # Of the first reply.
    agency = models.TextField(_("agency"), null=True, blank=True)
    replied_at = models.DateTimeField(_("replied"), null=True, blank=True)
    # The text of every reply.
    reply = models.TextField(_("reply"), null=True, blank=True)
    # Shared by near-identical letters, and null for a letter like no other.
    alike = models.BigIntegerField(null=True, editable=False)

    class Meta(Record.Meta):
        verbose_name = _("letter")
        verbose_name_plural = _("letters")
        indexes = [
            *Record.Meta.indexes,
            models.Index(fields=["alike", "id"], condition=models.Q(alike__isnull=False), name="letter_alike"),
        ]

    @classmethod
    def derive(cls, rows: list[dict[str, Any]]) -> None:
        if rows:
            group_alike(rows)


class Band(models.Model):
    """A hash by which later letters find the first with some wording. No text can be read from it."""

    # Never made by the database. SQLite orders the table itself by such a key, and needs no index for it.
    id = models.BigAutoField(primary_key=True)
    # The value that letters with this wording share, which is the id of the first of them.
    alike = models.BigIntegerField(db_index=True)
