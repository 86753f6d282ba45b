"""What the crawler's admin pages share."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.html import format_html
from django.utils.safestring import SafeString


class CrawlerAdmin(admin.ModelAdmin):
    class Media:
        css = {"all": ["crawler/admin.css"]}
        js = ["crawler/live.js"]

    def route(self, pattern: str, view: Callable[..., HttpResponse], name: str, *permissions: str) -> URLPattern:
        """A further page of this model's admin, for staff who hold these permissions."""

        def guarded(request: HttpRequest, **arguments: Any) -> HttpResponse:
            if not request.user.has_perms(permissions):
                raise PermissionDenied
            return view(request, **arguments)

        return path(pattern, self.admin_site.admin_view(guarded), name=f"crawler_{self.opts.model_name}_{name}")

    def page(self, request: HttpRequest, template: str, **context: Any) -> HttpResponse:
        shared = self.admin_site.each_context(request) | {"opts": self.opts, "media": self.media}
        return TemplateResponse(request, f"admin/crawler/{template}.html", shared | context)


def badge(state: str, label: str) -> SafeString:
    return format_html('<span class="state {}">{}</span>', state, label)
