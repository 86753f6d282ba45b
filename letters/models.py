from django.db import models
from django.utils.translation import gettext_lazy as _

from records.models import Record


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

    class Meta(Record.Meta):
        verbose_name = _("letter")
        verbose_name_plural = _("letters")
