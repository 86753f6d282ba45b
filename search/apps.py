from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_delete, post_save


class SearchConfig(AppConfig):
    name = "search"

    def ready(self) -> None:
        from records import outbox
        from records.kinds import all_kinds

        if _drain not in outbox.readers:
            outbox.readers.append(_drain)
        for kind in all_kinds():
            post_save.connect(_mark, sender=kind.model)
            post_delete.connect(_mark, sender=kind.model)


def _mark(sender: Any, instance: Any, **_: Any) -> None:
    from records import outbox
    from records.kinds import kind_of

    outbox.mark(kind_of(sender), [instance.group])


def _drain(wait: bool) -> None:
    # Imported late, so that commands which index nothing do not load NumPy and an engine.
    from search import sync

    sync.drain(wait)
