from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db import models
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from inbox.models import Channel
from records import notify


class ChannelForm(forms.ModelForm):
    def clean_url(self) -> str:
        import apprise

        if not apprise.Apprise().add(self.cleaned_data["url"]):
            raise forms.ValidationError(_("Apprise does not understand this address."))
        return self.cleaned_data["url"]


@admin.register(Channel)
class ChannelAdmin(admin.ModelAdmin):
    form = ChannelForm
    formfield_overrides = {models.ManyToManyField: {"widget": forms.CheckboxSelectMultiple}}
    actions = ["send_test"]

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"users": [request.user.pk]}

    @admin.action(description=_("Send a test message"), permissions=["change"])
    def send_test(self, request: HttpRequest, channels: Any) -> None:
        for channel in channels:
            try:
                notify.send_apprise(channel.url, "Gleanery", str(_("Digests can reach this channel.")))
            except notify.NotSent as error:
                self.message_user(request, f"{channel}: {error}", messages.ERROR)
            else:
                self.message_user(request, _("A test message went to %(channel)s.") % {"channel": channel})
