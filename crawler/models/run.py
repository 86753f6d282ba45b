from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from crawler.faults import Fault, Reason, describe
from crawler.models.site import Site
from crawler.recipe.schema import Recipe


class Run(models.Model):
    class Outcome(models.TextChoices):
        RUNNING = "running", _("Running")
        COMPLETE = "complete", _("Complete")
        LIMITED = "limited", _("Reached its budget")
        STOPPED = "stopped", _("Stopped")
        BLOCKED = "blocked", _("Blocked")
        BROKEN = "broken", _("Broken")
        DOWN = "down", _("Down")

    site = models.ForeignKey(Site, models.CASCADE, related_name="runs", verbose_name=_("site"))
    full = models.BooleanField(_("full"), default=False)
    # In place of the recipe's.
    delay = models.FloatField(null=True)
    started_at = models.DateTimeField(_("started"), default=timezone.now)
    # When a worker last stored something.
    active_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(_("ended"), null=True)
    outcome = models.CharField(_("outcome"), max_length=10, choices=Outcome, default=Outcome.RUNNING)
    # The first thing that kept it from reading the whole site.
    reason = models.CharField(max_length=20, blank=True)
    detail = models.TextField(blank=True)

    pages = models.IntegerField(_("pages"), default=0)
    new = models.IntegerField(_("new"), default=0)
    updated = models.IntegerField(_("updated"), default=0)
    folded = models.IntegerField(_("folded"), default=0)
    closed = models.IntegerField(_("closed"), default=0)
    failed = models.IntegerField(_("failed"), default=0)
    # Further counts, by group and then by name: retried and skipped by reason, filled by field, and so on.
    tallies = models.JSONField(default=dict)

    # The text of each robots.txt that it has read.
    robots = models.JSONField(default=dict)
    # Whether it has work for one more worker.
    has_room = models.BooleanField(default=True)

    class Meta:
        ordering = ["-id"]
        verbose_name = _("run")
        verbose_name_plural = _("runs")
        constraints = [
            models.UniqueConstraint(fields=["site"], condition=models.Q(ended_at=None), name="one_run_at_a_time")
        ]

    def __str__(self) -> str:
        return f"{self.site} {timezone.localtime(self.started_at):%Y-%m-%d %H:%M}"

    @property
    def problem(self) -> str:
        return describe(self.reason, self.detail) if self.reason else ""

    def delay_for(self, recipe: Recipe) -> float:
        return recipe.delay if self.delay is None else self.delay

    def count(self, group: str, name: object, by: int = 1) -> int:
        counts = self.tallies.setdefault(group, {})
        counts[str(name)] = counts.get(str(name), 0) + by
        return counts[str(name)]

    def counted(self, group: str, name: object) -> int:
        return self.tallies.get(group, {}).get(str(name), 0)

    def note(self, fault: Fault, url: str = "") -> None:
        if not self.reason:
            self.reason, self.detail = fault.reason, fault.detail
            if url and fault.reason != Reason.ROBOTS_DOWN:
                self.detail = f"{fault.detail} ({url})" if fault.detail else url


class Failure(models.Model):
    """An address that a run could not read."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="failures")
    url = models.TextField()
    reason = models.CharField(max_length=20)
    detail = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"{self.url}  {describe(self.reason, self.detail)}"
