from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _


class MailServer(models.Model):
    """The mailbox that digests and alerts are sent from. There is one row at most, which every worker reads."""

    id = models.IntegerField(primary_key=True, default=1, editable=False)
    address = models.EmailField(_("Send from"), help_text=_("A mailbox of yours, such as you@qq.com."))
    password = models.CharField(
        _("Password or authorisation code"),
        max_length=500,
        blank=True,
        help_text=_("For QQ and 163, switch on SMTP in the mailbox's settings, and paste the code that it gives you."),
    )
    host = models.CharField(
        _("SMTP server"), max_length=253, blank=True, help_text=_("If empty, smtp.qq.com for you@qq.com, and so on.")
    )
    port = models.IntegerField(
        _("Port"),
        default=465,
        validators=[MinValueValidator(1), MaxValueValidator(65535)],
        help_text=_("465 is TLS from the start. Any other must offer STARTTLS, unless the server is on this machine."),
    )
    user = models.CharField(_("Sign-in name"), max_length=254, blank=True, help_text=_("If empty, the address."))

    class Meta:
        verbose_name = verbose_name_plural = _("mail server")

    def __str__(self) -> str:
        return self.address

    @property
    def host_name(self) -> str:
        return self.host or f"smtp.{self.address.rpartition('@')[2]}"
