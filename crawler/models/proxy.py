from urllib.parse import quote

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _


class Proxy(models.Model):
    class Scheme(models.TextChoices):
        HTTP = "http", "HTTP"
        HTTPS = "https", "HTTPS"
        SOCKS5 = "socks5", "SOCKS5"

    scheme = models.CharField(_("type"), max_length=6, choices=Scheme, default=Scheme.HTTP)
    host = models.CharField(_("host"), max_length=255)
    port = models.IntegerField(_("port"), validators=[MinValueValidator(1), MaxValueValidator(65535)])
    username = models.CharField(_("user name"), max_length=255, blank=True)
    password = models.CharField(_("password"), max_length=255, blank=True)
    enabled = models.BooleanField(_("enabled"), default=True)
    check_url = models.URLField(
        _("address to check"),
        blank=True,
        help_text=_(
            "A benched proxy comes back once it can fetch this address, which is tried every five minutes. "
            "With none, it gets another chance after five minutes."
        ),
    )

    benched_at = models.DateTimeField(_("benched"), null=True, editable=False)
    failures_in_a_row = models.IntegerField(default=0, editable=False)
    successes = models.BigIntegerField(default=0, editable=False)
    failures = models.BigIntegerField(default=0, editable=False)
    # Of all the successes together.
    seconds = models.FloatField(default=0, editable=False)

    class Meta:
        verbose_name = _("proxy")
        verbose_name_plural = _("proxies")
        constraints = [models.UniqueConstraint(fields=["scheme", "host", "port", "username"], name="each_proxy_once")]

    def __str__(self) -> str:
        return f"{self.scheme}://{self.host}:{self.port}"

    @property
    def url(self) -> str:
        """With the password. The h of socks5h has the proxy resolve names."""
        account = f"{quote(self.username, '')}:{quote(self.password, '')}@" if self.username else ""
        return f"{self.scheme.replace('socks5', 'socks5h')}://{account}{self.host}:{self.port}"
