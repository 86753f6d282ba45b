import io
import zipfile
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import OuterRef, Prefetch, QuerySet, Subquery
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.loader import render_to_string
from django.urls import URLPattern
from django.utils.decorators import method_decorator
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from crawler.admin import discover
from crawler.admin.parts import CrawlerAdmin
from crawler.admin.site_form import FIELDSETS, SiteForm
from crawler.archive import copy_of, reply_of
from crawler.extract.document import parse
from crawler.models import Run, Site
from crawler.recipe import files
from crawler.recipe.secrets import masked
from crawler.recipe.table import RecipeError
from crawler.runs import start_run
from crawler.sites import save_site
from records.kinds import all_kinds

CHANGE, VIEW = "crawler.change_site", "crawler.view_site"


class ImportForm(forms.Form):
    file = forms.FileField(label=_("Recipe file"), required=False, widget=forms.FileInput({"accept": ".toml"}))
    text = forms.CharField(
        label=_("Or paste it"),
        help_text=_("A recipe adds the site of its name, or updates it."),
        required=False,
        widget=forms.Textarea({"class": "recipe-input", "rows": 18}),
    )


@admin.register(Site)
class SiteAdmin(CrawlerAdmin):
    form = SiteForm
    fieldsets = FIELDSETS
    list_display = ["name", "kind_label", "state", "last_run", "next_run", "buttons"]
    list_filter = ["health", "enabled"]
    search_fields = ["name"]
    actions = ["crawl", "crawl_fully", "export"]

    def get_urls(self) -> list[URLPattern]:
        return [
            *discover.routes(self),
            self.route("import/", self.import_view, "import", "crawler.add_site", CHANGE),
            self.route("<int:id>/crawl/", self.crawl_view, "crawl", CHANGE),
            self.route("<int:id>/export/", self.export_view, "export", VIEW),
            self.route("page/<plural>/<int:id>/", self.copy_view, "page", VIEW),
            *super().get_urls(),
        ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Site]:
        newest = Site.objects.annotate(run=Subquery(Run.objects.filter(site=OuterRef("id")).values("id")[:1]))
        latest = Run.objects.filter(id__in=newest.values("run")).defer("robots")
        return super().get_queryset(request).prefetch_related(Prefetch("runs", latest, to_attr="latest"))

    @admin.display(description=_("kind"), ordering="kind")
    def kind_label(self, site: Site) -> str:
        return next((str(kind.model._meta.verbose_name) for kind in all_kinds() if kind.name == site.kind), site.kind)

    @admin.display(description=_("health"), ordering="health")
    def state(self, site: Site) -> str:
        return render_to_string("admin/crawler/site/health.html", {"site": site})

    @admin.display(description=_("last run"))
    def last_run(self, site: Site) -> str:
        return render_to_string("admin/crawler/site/last_run.html", {"site": site})

    @admin.display(description=_("next run"), ordering="next_run_at")
    def next_run(self, site: Site) -> Any:
        return gettext("Disabled") if not site.enabled else site.next_run_at or gettext("By hand")

    @admin.display(description="")
    def buttons(self, site: Site) -> str:
        return render_to_string("admin/crawler/site/crawl_button.html", {"site": site})

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        """Django's own "Add" links lead here, and most people have an address rather than a recipe."""
        if request.method == "GET" and "by-hand" not in request.GET:
            return redirect("admin:crawler_site_discover")
        return super().add_view(request, form_url, extra_context)

    def save_model(self, request: HttpRequest, obj: Site, form: Any, change: bool) -> None:
        obj.pk = save_site(form.recipe).pk
        # Saving here is the admin's word that the address is right, wherever it now leads.
        Site.objects.filter(pk=obj.pk).update(enabled=obj.enabled, intranet=None)
        obj.refresh_from_db()

    def response_add(self, request: HttpRequest, obj: Site, post_url_continue: str | None = None) -> HttpResponse:
        return _watch(obj) if "_crawl" in request.POST else super().response_add(request, obj, post_url_continue)

    def response_change(self, request: HttpRequest, obj: Site) -> HttpResponse:
        return _watch(obj) if "_crawl" in request.POST else super().response_change(request, obj)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> tuple[Any, Any, Any, Any]:
        """Django would list each of a site's pages."""
        note = gettext("%(site)s, with its runs and archived pages. Its records stay.")
        return [note % {"site": site} for site in objs], {self.opts.verbose_name_plural: len(objs)}, set(), []

    @admin.action(description=_("Crawl now"), permissions=["change"])
    def crawl(self, request: HttpRequest, sites: QuerySet[Site], *, full: bool = False) -> None:
        count = len([start_run(site, full=full) for site in sites])
        messages.success(
            request, ngettext("Crawling %(count)s site.", "Crawling %(count)s sites.", count) % {"count": count}
        )

    @admin.action(description=_("Crawl in full, checking known pages too"), permissions=["change"])
    def crawl_fully(self, request: HttpRequest, sites: QuerySet[Site]) -> None:
        self.crawl(request, sites, full=True)

    @admin.action(description=_("Export as TOML"), permissions=["view"])
    def export(self, request: HttpRequest, sites: QuerySet[Site]) -> HttpResponse:
        texts = {site: files.to_toml(masked(site.data)) for site in sites}
        if len(texts) == 1:
            ((site, text),) = texts.items()
            return _download(f"{slugify(site.name, allow_unicode=True) or site.id}.toml", text.encode(), "toml")
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
            for site, text in texts.items():
                archive.writestr(f"{slugify(site.name, allow_unicode=True)}-{site.id}.toml", text)
        return _download("recipes.zip", buffer.getvalue(), "zip")

    @method_decorator(require_POST)
    def crawl_view(self, request: HttpRequest, id: int) -> HttpResponse:
        return _watch(get_object_or_404(Site, id=id))

    def export_view(self, request: HttpRequest, id: int) -> HttpResponse:
        return self.export(request, Site.objects.filter(id=get_object_or_404(Site, id=id).id))

    def import_view(self, request: HttpRequest) -> HttpResponse:
        form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
        if form.is_valid():
            file, text = form.cleaned_data["file"], form.cleaned_data["text"]
            try:
                site = save_site(files.from_bytes(file.read(files.MAX_BYTES + 1) if file else text.encode()))
            except RecipeError as error:
                form.add_error("file" if file else "text", str(error))
            else:
                self.log_change(request, site, gettext("Imported a recipe."))
                messages.success(request, gettext("%(site)s was saved.") % {"site": site})
                return redirect("admin:crawler_site_changelist")
        return self.page(request, "form", form=form, title=gettext("Import a recipe"), button=gettext("Import"))

    def copy_view(self, request: HttpRequest, plural: str, id: int) -> HttpResponse:
        """A record's archived page, as plain text: nothing in it can run or load."""
        copy = copy_of(next((kind.name for kind in all_kinds() if kind.plural == plural), ""), id)
        if not copy:
            raise Http404
        reply = reply_of(copy)
        text = parse(
            reply.url, reply.body, reply.content_type, reply.encoding or copy.site.data.get("encoding", "")
        ).text
        return HttpResponse(text, "text/plain; charset=utf-8", headers={"Content-Security-Policy": "sandbox"})


def _watch(site: Site) -> HttpResponse:
    return redirect("admin:crawler_run_change", start_run(site).id)


def _download(name: str, content: bytes, subtype: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(content, f"application/{subtype}", headers=headers)
