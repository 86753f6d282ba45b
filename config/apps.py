from django.apps import AppConfig, apps
from django.db.backends.signals import connection_created
from django.utils.translation import gettext_lazy as _

from records import nul


class ProjectConfig(AppConfig):
    name = "config"

    def ready(self) -> None:
        apps.get_app_config("axes").verbose_name = _("Sign-ins")
        from config import checks  # noqa: F401

        connection_created.connect(nul.drop_on_writing)
