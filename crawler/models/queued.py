from django.db import models
from django.utils.translation import gettext_lazy as _


class QueuedPages(models.Model):
    """A batch of saved pages, waiting for any worker. Once read it is deleted, unless some page could not be."""

    source = models.CharField(_("source"), max_length=200)
    kind = models.CharField(_("kind"), max_length=30)
    queued_at = models.DateTimeField(_("queued"), auto_now_add=True)
    # See crawler.saved.queued. Null once read.
    batch = models.BinaryField(null=True)
    problems = models.TextField(_("could not be read"), blank=True)

    class Meta:
        verbose_name = _("batch of saved pages")
        verbose_name_plural = _("batches of saved pages")

    def __str__(self) -> str:
        return self.source
