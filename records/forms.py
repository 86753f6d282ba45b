"""The admin's form for a record. It edits what the source wrote, from which the values are then read again."""

import re
from functools import cache
from typing import Any

from django import forms
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from records.addresses import clean_url
from records.drafts import raw_of
from records.hashing import hash64
from records.kinds import Kind, Raw

# Keeps a field's text apart from the column of the same name, which holds its value.
PREFIX = "raw_"
_DIVIDER = "\n---\n"
# Fields that no column is named after.
_LABELS = {"salary": _("pay"), "location": _("place"), "experience": _("experience")}


class _Text(forms.CharField):
    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")

    def has_changed(self, initial: Any, data: Any) -> bool:
        return self.to_python(initial) != self.to_python(data)


class RecordForm(forms.ModelForm):
    kind: Kind

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self._stored = raw_of(self.kind, vars(self.instance)) if self.instance.id else {}
        if self.instance.id:
            del self.fields[f"{PREFIX}url"]
        for name, value in self._stored.items():
            self.initial[PREFIX + name] = text = value if isinstance(value, str) else _DIVIDER.join(value)
            if "\n" in text and PREFIX + name in self.fields:
                self.fields[PREFIX + name].widget = _widget(long=True)

    def clean_raw_url(self) -> str | None:
        typed = self.cleaned_data[f"{PREFIX}url"]
        url = clean_url(typed)
        if typed and not url:
            raise forms.ValidationError(_("This is not an http or https address."))
        if url and self.kind.model.objects.filter(key=hash64(url)).exists():
            raise forms.ValidationError(_("A record with this address is already stored."))
        return url

    def clean_extra(self) -> dict[str, str]:
        extra = self.cleaned_data["extra"] or {}
        if not (isinstance(extra, dict) and all(isinstance(value, str) for value in extra.values())):
            raise forms.ValidationError(_('Write names and texts, like {"Size": "50 to 100"}.'))
        return extra

    def raw(self) -> Raw:
        raw = dict(self._stored)
        for name in self.kind.fields:
            if PREFIX + name in self.changed_data:
                text = self.cleaned_data[PREFIX + name] or ""
                raw[name] = re.split(r"\n-{3} *\n", text) if name in self.kind.many else text
        return raw


@cache
def form_for(kind: Kind) -> type[RecordForm]:
    fields = {
        PREFIX + name: _Text(
            label=capfirst(_LABELS.get(name) or kind.model._meta.get_field(name).verbose_name),  # type: ignore[union-attr]
            required=name == "title",
            widget=_widget(long=name == kind.text_field or name in kind.many),
            help_text=_("Divide several with a line of three dashes.") if name in kind.many else "",
        )
        for name in kind.fields
    }
    meta = type("Meta", (), {"model": kind.model, "fields": ["extra"], "widgets": {"extra": _widget(long=True)}})
    return type(f"{kind.model.__name__}Form", (RecordForm,), {"kind": kind, "Meta": meta, **fields})


def _widget(*, long: bool) -> forms.Widget:
    return (
        forms.Textarea({"class": "vLargeTextField", "rows": 6})
        if long
        else forms.TextInput({"class": "vLargeTextField"})
    )
