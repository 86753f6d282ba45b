import secrets
import uuid

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from inbox.models.marks import Inbox
from records.kinds import get_kind


def new_feed_key() -> str:
    return secrets.token_urlsafe(24)


class Channel(models.Model):
    """A place that digests can go, through Apprise. The server calls this address, so only admins set it."""

    name = models.CharField(_("name"), max_length=100, unique=True)
    url = models.CharField(
        _("webhook address"),
        max_length=1000,
        help_text=_(
            "Paste the address of a DingTalk, WeCom or Feishu group robot; if DingTalk gave you a secret (SEC…), add "
            "it after a space. Any Apprise address will do too, such as tgram://BOT_TOKEN/CHAT_ID. Saving sends a test."
        ),
    )
    users = models.ManyToManyField(
        settings.AUTH_USER_MODEL,
        verbose_name=_("users"),
        related_name="channels",
        help_text=_("Who may send digests here. They see its name, never its address."),
    )

    class Meta:
        ordering = ["name"]
        verbose_name = _("notification channel")
        verbose_name_plural = _("notification channels")

    def __str__(self) -> str:
        return self.name


class SavedSearch(models.Model):
    class Frequency(models.TextChoices):
        NEVER = "never", _("Never")
        SOON = "soon", _("As soon as there is something new")
        HOURLY = "hourly", _("Every hour")
        DAILY = "daily", _("Every morning at 7")

    inbox = models.ForeignKey(Inbox, models.CASCADE, related_name="searches")
    name = models.CharField(_("name"), max_length=100)
    # The search page's query string.
    params = models.TextField(blank=True)
    feed_key = models.CharField(max_length=32, unique=True, default=new_feed_key)

    frequency = models.CharField(_("Send a digest"), max_length=6, choices=Frequency, default=Frequency.NEVER)
    by_email = models.BooleanField(_("By e-mail"), default=True)
    channels = models.ManyToManyField(Channel, verbose_name=_("To these channels"), blank=True)
    # That of the page on which it was last saved: a digest has no browser to ask.
    language = models.CharField(max_length=10, default="en")
    # The newest group that there was when the digest was switched on.
    report_after = models.BigIntegerField(default=0)
    next_digest_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name

    def path(self, show: str = "") -> str:
        query = "&".join(filter(None, [self.params, show and f"show={show}"]))
        return f"/{get_kind(self.inbox.kind).plural}/?{query}"


class Reported(models.Model):
    """A group that has been in a digest. One row each, since a record can come to match after newer ones did."""

    search = models.ForeignKey(SavedSearch, models.CASCADE, related_name="reported", db_index=False)
    group = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["search", "group"], name="reported_once")]


class Delivery(models.Model):
    """A digest that is written, and has yet to reach one destination."""

    # Also the e-mail's Message-ID.
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    search = models.ForeignKey(SavedSearch, models.CASCADE, related_name="deliveries")
    # Null: the user's e-mail address.
    channel = models.ForeignKey(Channel, models.CASCADE, null=True)
    subject = models.TextField()
    text = models.TextField()
    html = models.TextField()
    due_at = models.DateTimeField()
    attempts = models.IntegerField(default=0)
    error = models.TextField(blank=True)
