from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _


class Inbox(models.Model):
    """One user's view of one kind. Group ids rise with time, so one id can stand for all that came up to then."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
    kind = models.CharField(max_length=30)
    # Groups up to this one are read, unless their mark says otherwise.
    read_through = models.BigIntegerField(default=0)
    # The newest group that there was on the last visit, and on this one.
    new_after = models.BigIntegerField(default=0)
    seen_through = models.BigIntegerField(default=0)
    seen_at = models.DateTimeField(null=True)

    # One entry a line.
    unwanted_words = models.TextField(_("Unwanted words"), blank=True)
    unwanted_companies = models.TextField(_("Unwanted companies"), blank=True)
    wanted_words = models.TextField(_("Wanted words"), blank=True)
    wanted_companies = models.TextField(_("Wanted companies"), blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "kind"], name="one_inbox_for_each_kind")]


class Mark(models.Model):
    """What a user has done with a group of copies."""

    inbox = models.ForeignKey(Inbox, models.CASCADE, related_name="marks", db_index=False)
    group = models.BigIntegerField()
    # Null: as `Inbox.read_through` has it.
    read = models.BooleanField(null=True)
    starred = models.BooleanField(default=False)
    applied = models.BooleanField(default=False)
    hidden = models.BooleanField(default=False)
    changed_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["inbox", "group"], name="one_mark_for_each_group")]
        # "Mark all as read" makes marks by the thousand, and the few others must be found without reading those.
        indexes = [
            models.Index(fields=["inbox", "changed_at"], name="recent_marks"),
            models.Index(fields=["inbox", "read", "group"], name="read_marks"),
            *(
                models.Index(fields=["inbox", "group"], condition=models.Q(**{flag: True}), name=f"{flag}_marks")
                for flag in ("starred", "applied", "hidden")
            ),
        ]
