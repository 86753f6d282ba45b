from typing import Any

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from records.folding import regrouped


class InboxConfig(AppConfig):
    name = "inbox"
    verbose_name = _("Digests")

    def ready(self) -> None:
        regrouped.connect(_carry_over)


def _carry_over(kind: Any, moves: Any, **_: Any) -> None:
    # Imported here because it brings in the search engine, which most commands never need.
    from inbox.regrouping import carry_over

    carry_over(kind, moves)
