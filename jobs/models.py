from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from jobs.values.skills import built_in_dictionary, parse_dictionary
from records.models import Record


class Job(Record):
    """A posting on a board, or a post on a forum."""

    class Education(models.TextChoices):
        NONE = "none", _("No requirement")
        JUNIOR = "junior", _("Junior school")
        SECONDARY = "secondary", _("Secondary school")
        COLLEGE = "college", _("College")
        BACHELOR = "bachelor", _("Bachelor")
        MASTER = "master", _("Master")
        DOCTOR = "doctor", _("Doctor")

    company = models.TextField(_("company"), null=True, blank=True)
    city = models.TextField(_("city"), null=True, blank=True)
    district = models.TextField(_("district"), null=True, blank=True)
    salary_text = models.TextField(_("pay"), null=True, blank=True)
    salary_currency = models.CharField(_("currency"), max_length=3, null=True, blank=True)
    salary_period = models.CharField(_("pay period"), max_length=5, null=True, blank=True)
    salary_min = models.FloatField(_("lowest pay"), null=True, blank=True)
    salary_max = models.FloatField(_("highest pay"), null=True, blank=True)
    salary_months = models.SmallIntegerField(_("months paid a year"), null=True, blank=True)
    monthly_pay = models.FloatField(_("monthly pay"), null=True, blank=True)
    education = models.CharField(_("education"), max_length=9, choices=Education, null=True, blank=True)
    experience_min = models.SmallIntegerField(_("least experience"), null=True, blank=True)
    experience_max = models.SmallIntegerField(_("most experience"), null=True, blank=True)
    tags = models.JSONField(_("tags"), default=list, blank=True)
    skills = models.JSONField(_("skills"), default=list, blank=True)
    description = models.TextField(_("description"), null=True, blank=True)
    heat = models.BigIntegerField(_("heat"), null=True, blank=True)
    expires_at = models.DateTimeField(_("end date"), null=True, blank=True)

    class Meta(Record.Meta):
        verbose_name = _("job")
        verbose_name_plural = _("jobs")
        indexes = [
            *Record.Meta.indexes,
            models.Index(
                fields=["expires_at"], condition=models.Q(closed_at=None, expires_at__isnull=False), name="job_expiring"
            ),
        ]

    @classmethod
    def derive(cls, rows: list[dict[str, Any]]) -> None:
        if rows:
            edited = SkillDictionary.objects.values_list("text", flat=True).first()
            find = parse_dictionary(edited or built_in_dictionary()).find
            for row in rows:
                row["skills"] = find("\n".join([row["title"], *row["tags"], row["description"] or ""]))


class SkillDictionary(models.Model):
    """The admin's edition of the dictionary. There is at most one; without it the built-in one applies."""

    text = models.TextField(
        _("skills"),
        blank=True,
        max_length=200_000,
        help_text=_(
            "One skill a line. A name alone is found by that name. To find it by other spellings, list them all: "
            "Kubernetes = kubernetes, k8s. Case does not matter. Stored jobs are updated in the background. "
            "Save it empty to go back to the built-in dictionary."
        ),
    )
    # Jobs with a lower id may still have the skills of an earlier edition.
    stale_below = models.BigIntegerField(default=0, editable=False)

    class Meta:
        verbose_name = verbose_name_plural = _("dictionary of skills")

    def __str__(self) -> str:
        return str(self._meta.verbose_name)

    def save(self, *args: Any, **options: Any) -> None:
        self.pk, self.stale_below = 1, 2**63 - 1
        super().save(*args, **options)


class ReportRow(models.Model):
    """A row of a daily report, kept for SQL tools. Each table is named after its report."""

    process_date = models.DateField(db_index=True)

    class Meta:
        abstract = True


class JobCount(ReportRow):
    total_job_count = models.BigIntegerField()

    class Meta:
        db_table = "job_count"


class JobCityCount(ReportRow):
    city = models.TextField(null=True)
    total_job_count = models.BigIntegerField()

    class Meta:
        db_table = "job_city_count"


class JobCitySalary(ReportRow):
    city = models.TextField(null=True)
    job_name = models.TextField()
    salary_per_month = models.FloatField()
    # The commonest currency can change from one day to the next.
    currency = models.TextField()

    class Meta:
        db_table = "job_city_salary"


class JobTag(ReportRow):
    job_tag = models.TextField()
    tag_count = models.BigIntegerField()

    class Meta:
        db_table = "job_tag"
