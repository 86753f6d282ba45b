from django.db import models
from django.utils.translation import gettext_lazy as _

from records.models import Record


class Article(Record):
    body = models.TextField(_("body"), null=True, blank=True)

    class Meta(Record.Meta):
        verbose_name = _("article")
        verbose_name_plural = _("articles")
