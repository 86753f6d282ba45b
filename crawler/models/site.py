from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from crawler.faults import describe
from crawler.recipe.files import from_toml


class Site(models.Model):
    """Written by `crawler.sites.save_site`, which keeps the columns in step with the recipe."""

    class Health(models.TextChoices):
        NEW = "new", _("Not crawled yet")
        HEALTHY = "healthy", _("Healthy")
        QUIET = "quiet", _("Quiet")
        BLOCKED = "blocked", _("Blocked")
        BROKEN = "broken", _("Broken")
        DOWN = "down", _("Down")

    TROUBLED = (Health.BLOCKED, Health.BROKEN, Health.DOWN)

    name = models.CharField(_("name"), max_length=100, unique=True)
    kind = models.CharField(_("kind"), max_length=30)
    # TOML, secrets included.
    recipe = models.TextField()
    schedule = models.CharField(_("schedule"), max_length=200, blank=True)
    enabled = models.BooleanField(_("enabled"), default=True)
    is_demo = models.BooleanField(default=False)
    next_run_at = models.DateTimeField(_("next run"), null=True)

    # The last run that reached the end of its lists. Whatever a later run found still counts as new.
    complete_run = models.BigIntegerField(default=0)
    full_at = models.DateTimeField(null=True)
    # Whether its own address was private when first crawled. A later DNS answer cannot change that.
    intranet = models.BooleanField(null=True)
    cookies = models.JSONField(default=list)

    health = models.CharField(_("health"), max_length=10, choices=Health, default=Health.NEW)
    reason = models.CharField(max_length=20, blank=True)
    detail = models.TextField(blank=True)
    alerted = models.BooleanField(default=False)
    # When it last gave a new record.
    fresh_at = models.DateTimeField(null=True)
    # See crawler.health.
    fill = models.JSONField(default=dict)

    class Meta:
        ordering = ["name"]
        verbose_name = _("site")
        verbose_name_plural = _("sites")

    def __str__(self) -> str:
        return self.name

    @property
    def data(self) -> dict[str, Any]:
        return from_toml(self.recipe)

    @property
    def reason_label(self) -> str:
        """Without the details, which may hold a private address."""
        return describe(self.reason) if self.reason else ""

    @property
    def problem(self) -> str:
        return describe(self.reason, self.detail) if self.reason else ""
