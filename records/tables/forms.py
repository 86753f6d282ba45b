"""The two steps of an upload: the file, and then what its columns hold."""

from collections import Counter
from pathlib import PurePath
from typing import Any

from django import forms
from django.db.models import BLANK_CHOICE_DASH
from django.utils.text import capfirst
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from records.archives import PAGE_ENDINGS, is_archive
from records.errors import UserError
from records.kinds import all_kinds, get_kind
from records.models.upload import Upload
from records.tables.columns import BY_CONTENT, BY_HEADER, EXTRA, SKIP, is_own_export
from records.tables.formats.sheet import check_size

_REASONS = {BY_HEADER: _("by its header"), BY_CONTENT: _("by its content")}


class UploadForm(forms.ModelForm):
    kind = forms.ChoiceField(
        label=_("Kind of record"),
        # With no default: saved pages have no columns to check, and letters would be stored as jobs at once.
        choices=lambda: (
            BLANK_CHOICE_DASH + [(k.name, capfirst(k.model._meta.verbose_name_plural)) for k in all_kinds()]
        ),
    )

    class Meta:
        model = Upload
        fields = ("file", "kind", "source", "as_of")
        # The admin's own widget leaves the input without a label.
        widgets = {"file": forms.FileInput}

    def clean_file(self) -> Any:
        file = self.cleaned_data["file"]
        try:
            check_size(file.size)
        except UserError as error:
            raise forms.ValidationError(str(error)) from error
        return file

    def save(self, commit: bool = True) -> Upload:
        upload = self.instance
        upload.name, upload.language = self.cleaned_data["file"].name, get_language()
        upload.source = upload.source or PurePath(upload.name).stem.removesuffix(".tar")[:200]
        if is_archive(upload.name) or upload.name.lower().endswith(PAGE_ENDINGS):
            upload.state = Upload.State.UNPACKING
        return super().save(commit)


class ColumnsForm(forms.Form):
    def __init__(self, upload: Upload, data: Any = None) -> None:
        super().__init__(data)
        self.labels = {target.name: capfirst(str(target.label)) for target in get_kind(upload.kind).layout.all_targets}
        choices = [*self.labels.items(), (EXTRA, _("Keep as a further field")), (SKIP, _("Leave out"))]
        # For the template: each table, with a field for each of its columns.
        self.tables = []
        for index, table in enumerate(upload.tables):
            is_own = is_own_export([column["header"] for column in table["columns"]])
            columns = []
            for column in [] if is_own else table["columns"]:
                name = f"column-{index}-{column['number']}"
                self.fields[name] = forms.ChoiceField(choices=choices, initial=column["target"])
                reason = "" if column["target"] == EXTRA else _REASONS.get(column["reason"], "")
                columns.append(column | {"field": self[name], "reason": reason})
            self.tables.append(table | {"columns": columns, "is_own": is_own})

    def clean(self) -> None:
        has_title = False
        for table in self.tables:
            counts = Counter(self.cleaned_data.get(column["field"].name) for column in table["columns"])
            has_title |= table["is_own"] or "title" in counts
            for name, label in self.labels.items():
                if counts[name] > 1:
                    self.add_error(None, _("More than one column is chosen for %(field)s.") % {"field": label})
        if not has_title:
            self.add_error(None, _("Choose the column that holds the title."))

    def choices(self) -> dict[str, list[tuple[str, str]]]:
        """By header rather than by place, in case the columns change their order further down."""
        return {
            table["sheet"]: [
                (
                    str(column["number"]) if column["name"].isdecimal() else column["name"],
                    self.cleaned_data[column["field"].name],
                )
                for column in table["columns"]
            ]
            for table in self.tables
        }
