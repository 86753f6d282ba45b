"""What the machines that share a database must agree on: the key, the time zone and an embedded index's place."""

import socket

from django.conf import settings
from django.utils import timezone

from config import environment
from config.heartbeat import SILENT
from config.models import Heartbeat, Shared
from records.errors import UserError

SECRET = "secret"
INDEX = "index"


def adopt_secret() -> None:
    """Use the key of the first machine that served this database, so that a session holds on each of them."""
    if not settings.SECRET_IS_GIVEN:
        settings.SECRET_KEY = _agreed(SECRET, settings.SECRET_KEY)
        environment.replace_secret(settings.HOME / "secret", settings.SECRET_KEY)


def require_same_time_zone() -> None:
    """An index is made for one zone, so machines in two would keep replacing each other's."""
    alive = Heartbeat.objects.filter(seen_at__gt=timezone.now() - SILENT)
    if settings.HAS_BROKER and (other := alive.exclude(time_zone=settings.TIME_ZONE).first()):
        raise UserError(
            f"GLEANERY_TIME_ZONE is {settings.TIME_ZONE} here, and {other.time_zone} on {other.name}. "
            "To change it, stop every worker first."
        )


def require_own_index() -> None:
    """Each change is indexed once, so two embedded indexes of one database would each miss the other's share."""
    if _index_is_apart() and (holder := _agreed(INDEX, _this_folder())).split()[0] != _this_folder().split()[0]:
        raise UserError(
            f"The search index of this database is in another data folder, {holder.split(maxsplit=1)[1]}. "
            "Set ELASTICSEARCH_URL on every machine, or move the index here with `gleanery reindex`."
        )


def claim_index() -> None:
    """For when every kind's index has been built anew, here."""
    Shared.objects.filter(name=INDEX).delete()
    require_own_index()


def _index_is_apart() -> bool:
    return bool(settings.DATABASE_URL and not settings.ELASTICSEARCH_URL)


def _this_folder() -> str:
    """Known by its first word, since containers with different host names may mount one folder."""
    return f"{environment.stored_secret(settings.HOME / 'folder-id')} {settings.HOME} on {socket.gethostname()}"


def _agreed(name: str, own: str) -> str:
    return Shared.objects.get_or_create(name=name, defaults={"value": own})[0].value
