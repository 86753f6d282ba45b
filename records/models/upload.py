from pathlib import PurePath
from uuid import uuid4

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


def stored_name(upload: Upload, name: str) -> str:
    return f"{uuid4().hex}{PurePath(name).suffix[:10]}"


class Leased(models.Model):
    """Work that one worker at a time claims. If the worker dies, the lease runs out and another takes over."""

    leased_until = models.DateTimeField(default=timezone.now, editable=False)
    # Claims since the last sign of progress.
    attempts = models.SmallIntegerField(default=0, editable=False)

    class Meta:
        abstract = True


class Upload(Leased):
    """A table, a saved page, or an archive of either, that the workers import."""

    class State(models.TextChoices):
        NEW = "new", _("Looking at the columns")
        UNPACKING = "unpacking", _("Unpacking and reading")
        REVIEW = "review", _("Waiting for you")
        SPLITTING = "splitting", _("Reading")
        IMPORTING = "importing", _("Importing")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")

    kind = models.CharField(_("kind of record"), max_length=30)
    file = models.FileField(
        _("file"),
        upload_to=stored_name,
        help_text=_(
            "CSV, TSV, XLS, XLSX, JSON, JSON Lines, Parquet or a saved page, or many in one zip or tar archive."
        ),
    )
    # For a table that came out of one.
    archive = models.ForeignKey("self", models.SET_NULL, null=True, related_name="contents", editable=False)
    name = models.CharField(_("name"), max_length=255, editable=False)
    source = models.CharField(
        _("source"), max_length=200, blank=True, help_text=_("Shown with each record. If empty, the file's name.")
    )
    as_of = models.DateTimeField(
        _("collected at"),
        default=timezone.now,
        help_text=_("Dates such as “3 days ago” count from this, unless a column says when each row was collected."),
    )
    # For the messages that the workers write.
    language = models.CharField(max_length=10, default="en", editable=False)
    created_at = models.DateTimeField(_("uploaded"), auto_now_add=True)

    state = models.CharField(_("state"), max_length=9, choices=State, default=State.NEW, db_index=True, editable=False)
    error = models.TextField(default="", editable=False)
    # How each sheet's columns were understood, and what the user chose instead.
    tables = models.JSONField(default=list, editable=False)
    choices = models.JSONField(default=dict, editable=False)
    # How far the file has been cut into parts: their number, their rows, and their share of the file.
    part_count = models.IntegerField(default=0, editable=False)
    row_count = models.BigIntegerField(default=0, editable=False)
    share = models.FloatField(default=0, editable=False)
    summary = models.JSONField(default=dict, editable=False)

    class Meta:
        verbose_name = _("upload")
        verbose_name_plural = _("uploads")

    def __str__(self) -> str:
        return self.name


class UploadPart(Leased):
    """A batch of an upload's rows. It is in the database so that a worker on any machine can take it."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="parts")
    is_done = models.BooleanField(default=False)
    # The rows until it is done, and then those that were rejected.
    data = models.BinaryField()

    class Meta:
        indexes = [models.Index(fields=["id"], condition=models.Q(is_done=False), name="upload_part_waiting")]

    def __str__(self) -> str:
        return f"{self.upload_id}/{self.id}"
