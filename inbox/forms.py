from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from inbox import lists
from inbox.models import Inbox, SavedSearch, Token
from records import notify
from records.kinds import get_kind
from records.models.mail import MailServer
from search.clauses import NOTHING
from search.selection import mentions


class EmailForm(forms.Form):
    email = forms.EmailField(
        label=_("Your e-mail address"),
        help_text=_("Digests of your saved searches go here."),
        required=False,
        max_length=254,
    )


class MailServerForm(forms.ModelForm):
    class Meta:
        model = MailServer
        fields = ["address", "password", "host", "port", "user"]
        # Typed again at each change, so that a stored password is never shown, nor sent to another server.
        widgets = {"password": forms.PasswordInput({"autocomplete": "new-password"})}

    def send_test(self) -> bool:
        text = str(_("Digests and alerts will come from this address."))
        try:
            notify.send_email([self.instance.address], str(_("A test from Gleanery")), text, server=self.instance)
        except notify.NotSent as error:
            self.add_error(None, f"{self.instance.host_name}:{self.instance.port} · {error}")
        return not self.errors


class TokenForm(forms.ModelForm):
    class Meta:
        model = Token
        fields = ["name"]
        labels = {"name": _("What the token is for")}


class ListsForm(forms.ModelForm):
    class Meta:
        model = Inbox
        fields = ["unwanted_words", "unwanted_companies", "wanted_words", "wanted_companies"]
        widgets = {name: forms.Textarea({"rows": 4}) for name in fields}
        help_texts = {
            "unwanted_words": _("A record with any of these is hidden. title:word looks in the title alone."),
            "unwanted_companies": _("Part of the name is enough."),
            "wanted_words": _("If you list anything as wanted, a record with none of it is hidden."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields = {name: self.fields[name] for name in lists.list_names(get_kind(self.instance.kind))}

    def clean(self) -> dict[str, Any]:
        given = {name: lists.entries(text) for name, text in self.cleaned_data.items()}
        every = [entry for entries in given.values() for entry in entries]
        if len(every) > lists.MOST_ENTRIES or any(len(entry) > lists.LONGEST_ENTRY for entry in every):
            problem = _("The lists can hold %(most)d entries in all, of up to %(length)d characters each.")
            raise forms.ValidationError(problem % {"most": lists.MOST_ENTRIES, "length": lists.LONGEST_ENTRY})
        for entry in every:
            if mentions([entry]) == NOTHING:
                raise forms.ValidationError(_("“%(entry)s” has no letter or digit to look for.") % {"entry": entry})
        return {name: "\n".join(entries) for name, entries in given.items()}

    def store(self) -> None:
        """Only the lists, since another request may have moved the watermarks."""
        self.instance.save(update_fields=list(self.fields))


class SavedSearchForm(forms.ModelForm):
    email = forms.EmailField(label=_("Your e-mail address"), required=False, max_length=254)

    field_order = ["name", "frequency", "by_email", "email", "channels"]

    class Meta:
        model = SavedSearch
        fields = ["name", "frequency", "by_email", "channels"]
        widgets = {"channels": forms.CheckboxSelectMultiple}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        user = self.instance.inbox.user
        self.initial["email"] = user.email
        self.fields["channels"].queryset = user.channels.all()  # type: ignore[attr-defined]
        if not user.channels.exists():
            del self.fields["channels"]

    def clean(self) -> None:
        given = self.cleaned_data
        if given.get("frequency", SavedSearch.Frequency.NEVER) == SavedSearch.Frequency.NEVER:
            return
        if given["by_email"] and not notify.can_send_email():
            self.add_error("by_email", _("No mailbox is set up to send from."))
        elif given["by_email"] and given.get("email") == "":
            self.add_error("email", _("Give the address that the digest should go to."))
        elif not given["by_email"] and not given.get("channels"):
            self.add_error(None, _("Choose where the digest should go."))
