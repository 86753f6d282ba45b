from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet, URLField
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from crawler.admin.parts import CrawlerAdmin, badge
from crawler.models import Proxy
from crawler.proxies import MAX_BYTES, add_proxies
from crawler.recipe.secrets import MASK
from records.decoding import decode
from records.errors import UserError


class ProxyForm(forms.ModelForm):
    class Meta:
        widgets = {"password": forms.PasswordInput({"autocomplete": "new-password"}, render_value=True)}

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.initial["password"] = MASK if self.instance.password else ""

    def clean_password(self) -> str:
        typed = self.cleaned_data["password"]
        return self.instance.password if typed == MASK else typed


class ListInput(forms.Textarea):
    def format_value(self, value: Any) -> None:
        """What was pasted is never sent back, since it holds passwords."""


class PasteForm(forms.Form):
    text = forms.CharField(
        label=_("Proxies"),
        help_text=_("One a line, such as socks5://user:password@host:1080 or host:8080."),
        required=False,
        widget=ListInput({"class": "recipe-input", "rows": 10}),
    )
    file = forms.FileField(label=_("Or a file"), required=False)
    check_url = Proxy._meta.get_field("check_url").formfield(assume_scheme="https")


@admin.register(Proxy)
class ProxyAdmin(CrawlerAdmin):
    form = ProxyForm
    list_display = ["__str__", "username", "state", "requests", "success_rate", "latency"]
    list_filter = ["enabled", "scheme"]
    search_fields = ["host"]
    formfield_overrides = {URLField: {"assume_scheme": "https"}}
    actions = ["bring_back"]

    def get_urls(self) -> list[URLPattern]:
        paste = self.route("paste/", self.paste_view, "paste", "crawler.add_proxy", "crawler.change_proxy")
        return [paste, *super().get_urls()]

    @admin.display(description=_("state"), ordering="benched_at")
    def state(self, proxy: Proxy) -> str:
        if not proxy.enabled:
            return badge("stopped", gettext("Disabled"))
        return badge("down", gettext("Benched")) if proxy.benched_at else badge("healthy", gettext("In use"))

    @admin.display(description=_("requests"))
    def requests(self, proxy: Proxy) -> int:
        return proxy.successes + proxy.failures

    @admin.display(description=_("success rate"))
    def success_rate(self, proxy: Proxy) -> str | None:
        return f"{proxy.successes / total:.0%}" if (total := self.requests(proxy)) else None

    @admin.display(description=_("latency"))
    def latency(self, proxy: Proxy) -> str | None:
        return f"{proxy.seconds / proxy.successes * 1000:.0f} ms" if proxy.successes else None

    @admin.action(description=_("Take off the bench"), permissions=["change"])
    def bring_back(self, request: HttpRequest, proxies: QuerySet[Proxy]) -> None:
        proxies.update(benched_at=None, failures_in_a_row=0)

    def paste_view(self, request: HttpRequest) -> HttpResponse:
        form = PasteForm(request.POST, request.FILES) if request.method == "POST" else PasteForm()
        if form.is_valid():
            file = form.cleaned_data["file"]
            try:
                text = decode(file.read(MAX_BYTES + 1)) if file else form.cleaned_data["text"]
                count = add_proxies(text, form.cleaned_data["check_url"])
            except UserError as error:
                form.add_error("file" if file else "text", str(error))
            else:
                messages.success(request, gettext("New proxies: %(count)s.") % {"count": count})
                return redirect("admin:crawler_proxy_changelist")
        return self.page(request, "form", form=form, title=gettext("Add a list of proxies"), button=gettext("Add"))
