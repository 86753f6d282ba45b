import re
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db import models, transaction
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
lazy import apprise

from inbox.models import Channel
from inbox.views.saved import way_back
from records import notify

# Webhook addresses as the services give them. Apprise itself reads WeCom's, Lark's, Slack's and Discord's.
_WEBHOOKS = {
    r"https://oapi\.dingtalk\.com/robot/send\?access_token=(\w+)\s+(SEC\w+)": r"dingtalk://\2@\1",
    r"https://oapi\.dingtalk\.com/robot/send\?access_token=(\w+)": r"dingtalk://\1",
    r"https://open\.feishu\.cn/open-apis/bot/v2/hook/([\w-]+)/?": r"feishu://\1",
}


class ChannelForm(forms.ModelForm):
    class Meta:
        model = Channel
        fields = ["url"]

    def clean_url(self) -> str:
        url = self.cleaned_data["url"]
        for pattern, template in _WEBHOOKS.items():
            if match := re.fullmatch(pattern, url):
                url = match.expand(template)
        if not apprise.Apprise().add(url):
            raise forms.ValidationError(_("Apprise does not understand this address."))
        return url


@admin.register(Channel)
class ChannelAdmin(admin.ModelAdmin):
    form = ChannelForm
    fields = ["name", "url", "users"]
    formfield_overrides = {models.ManyToManyField: {"widget": forms.CheckboxSelectMultiple}}
    actions = ["send_test"]

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"users": [request.user.pk]}

    def save_model(self, request: HttpRequest, obj: Channel, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if "url" in form.changed_data:
            # Not before, or the database would stay locked while the service answers.
            transaction.on_commit(lambda: self.send_test(request, [obj]))

    def response_post_save_add(self, request: HttpRequest, obj: Channel) -> Any:
        return way_back(request) or super().response_post_save_add(request, obj)

    @admin.action(description=_("Send a test message"), permissions=["change"])
    def send_test(self, request: HttpRequest, channels: Any) -> None:
        for channel in channels:
            try:
                notify.send_apprise(channel.url, "Gleanery", str(_("Digests can reach this channel.")))
            except notify.NotSent as error:
                self.message_user(request, f"{channel}: {error}", messages.ERROR)
            else:
                self.message_user(request, _("A test message went to %(channel)s.") % {"channel": channel})
