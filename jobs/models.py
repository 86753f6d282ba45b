from django.db import models
from django.utils.translation import gettext_lazy as _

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

    class Meta:
        verbose_name = _("job")
        verbose_name_plural = _("jobs")
