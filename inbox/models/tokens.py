import hashlib
import secrets
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Token(models.Model):
    """Lets a program read the API as its user. Only the hash of the secret is kept."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tokens")
    name = models.CharField(_("name"), max_length=100)
    hashed = models.CharField(max_length=64, unique=True, editable=False)
    made_at = models.DateTimeField(auto_now_add=True)
    used_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        ordering = ["-id"]

    @staticmethod
    def issue(user: Any, name: str) -> str:
        secret = f"gl_{secrets.token_urlsafe(32)}"
        Token.objects.create(user=user, name=name, hashed=_hash(secret))
        return secret

    @staticmethod
    def user_of(secret: str) -> Any:
        """None for a token that is unknown or revoked, or whose account is switched off."""
        token = Token.objects.select_related("user").filter(hashed=_hash(secret), user__is_active=True).first()
        if token is None:
            return None
        now = timezone.now()
        # A write on every request would make readers queue behind a crawl.
        if token.used_at is None or now - token.used_at > timedelta(hours=1):
            Token.objects.filter(id=token.id).update(used_at=now)
        return token.user


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
