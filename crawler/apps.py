from importlib import import_module

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class CrawlerConfig(AppConfig):
    name = "crawler"
    verbose_name = _("Crawler")

    def ready(self) -> None:
        from records import reprocess

        # Imported when called, so that other commands do not load the extraction libraries.
        reprocess.refreshers.append(lambda kind: import_module("crawler.rereading").extract_again(kind))
