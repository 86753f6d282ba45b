from django.apps import AppConfig
from django.db.backends.signals import connection_created

from records import nul


class ProjectConfig(AppConfig):
    name = "config"

    def ready(self) -> None:
        from config import checks  # noqa: F401

        connection_created.connect(nul.drop_on_writing)
