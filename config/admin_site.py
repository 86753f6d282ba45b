from typing import Any

from django.contrib import admin
from django.contrib.admin.apps import SimpleAdminConfig
from django.http import HttpRequest

FIRST = ["crawler", "records"]
LAST = ["auth", "axes", "django_celery_beat"]


class AdminSite(admin.AdminSite):
    site_header = site_title = "Gleanery"
    # The lists of sites and records need the width.
    enable_nav_sidebar = False

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        """What is used every day comes first."""
        ranks = {label: rank for rank, label in enumerate([*FIRST, "", *LAST])}
        return sorted(super().get_app_list(request, app_label), key=lambda app: ranks.get(app["app_label"], ranks[""]))


class AdminConfig(SimpleAdminConfig):
    default_site = "config.admin_site.AdminSite"
