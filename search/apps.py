from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_delete, post_save


class SearchConfig(AppConfig):
    name = "search"

    def ready(self) -> None:
        from records.kinds import all_kinds

        for kind in all_kinds():
            post_save.connect(_mark, sender=kind.model)
            post_delete.connect(_mark, sender=kind.model)


def _mark(sender: Any, instance: Any, **_: Any) -> None:
    from records import outbox
    from records.kinds import kind_of

    outbox.mark(kind_of(sender), [instance.group])
