"""The forms of the screen that adds a site by its address."""

import copy
from collections.abc import Iterator
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from crawler.admin.inputs import LinesInput, RecipeInput, RuleInput
from crawler.discover.columns import target_of
from crawler.recipe import builtin, values
from crawler.recipe.compiling import compile_recipe
from crawler.recipe.table import RecipeError
from records.errors import UserError
from records.kinds import all_kinds, get_kind

Data = dict[str, Any]
Key = tuple[str, ...]
_SCHEDULES = {
    "*/30 * * * *": _("Every half hour"),
    "0 */2 * * *": _("Every two hours"),
    "0 */6 * * *": _("Every six hours"),
    "0 7 * * *": _("Every morning"),
    "": _("By hand"),
}


def _kinds() -> list[tuple[str, Any]]:
    return [(kind.name, kind.model._meta.verbose_name) for kind in all_kinds()]


def _built_ins() -> list[tuple[str, str]]:
    return [(each.name, f"{each.title} — {each.example}".strip(" —")) for each in builtin.catalogue().values()]


class AddressForm(forms.Form):
    url = forms.CharField(
        label=_("Address"),
        help_text=_("The page that lists the jobs, letters or articles. A feed or a sitemap will do too."),
        max_length=2000,
        widget=forms.TextInput({"placeholder": "https://", "inputmode": "url", "autofocus": True}),
    )
    example = forms.CharField(
        label=_("One of its titles"),
        help_text=_("Only if the list is not found: a title, as the page shows it."),
        max_length=300,
        required=False,
    )
    browser = forms.BooleanField(
        label=_("Use a browser"), help_text=_("For pages that a script draws. It needs Chromium."), required=False
    )

    def clean_url(self) -> list[str]:
        """The addresses to try, in order. Many older sites have no https."""
        typed = self.cleaned_data["url"]
        try:
            return [
                values.address(url) for url in ([typed] if "://" in typed else [f"https://{typed}", f"http://{typed}"])
            ]
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None


class BuiltInForm(forms.Form):
    recipe = forms.ChoiceField(label=_("Built-in recipe"), choices=_built_ins)
    board = forms.CharField(
        label=_("Board or company"),
        help_text=_("Its name or its address, like the example in the list."),
        max_length=2000,
        required=False,
    )

    def clean(self) -> dict[str, Any]:
        if not self.errors:
            try:
                self.filled = builtin.catalogue()[self.cleaned_data["recipe"]].fill(self.cleaned_data["board"])
            except UserError as error:
                self.add_error("board", str(error))
        return self.cleaned_data


class AdjustForm(forms.Form):
    """The parts of a recipe that a preview shows the effect of. Whatever else it says is kept."""

    name = RecipeInput(_("Name"), _("Readers see it as the source of each record."), required=True)
    kind = forms.ChoiceField(label=_("Kind"), choices=_kinds)
    schedule = forms.ChoiceField(label=_("Schedule"), required=False)
    start = LinesInput(_("Start addresses"), _("Fetch again after changing these."), required=True)
    new_name = forms.CharField(label=_("Name of a further field"), max_length=50, required=False)
    new_example = forms.CharField(label=_("Its value"), max_length=2000, required=False)

    def __init__(self, recipe: Data, posted: Any = None, *, is_saved: bool = False) -> None:
        super().__init__(posted)
        self.recipe, kind = recipe, get_kind(recipe["kind"])
        schedule = recipe.get("schedule", "")
        self.fields["schedule"].choices = list((_SCHEDULES | {schedule: _SCHEDULES.get(schedule, schedule)}).items())  # type: ignore[attr-defined]
        self.fields["name"].disabled = self.fields["kind"].disabled = is_saved
        self.initial = {"name": recipe["name"], "kind": kind.name, "schedule": schedule}
        self.initial["start"] = LinesInput("").to_text(recipe["start"])
        # Each input's place in the recipe.
        self.keys: dict[str, Key] = {}
        self._add(("list", "item"), RecipeInput(gettext("Row")))
        self._add(("list", "link"), RuleInput(gettext("Link")))
        self._add(("list", "next"), RuleInput(gettext("Next page")))
        self.shown = {("fields", name): str(target_of(kind, name).label) for name in kind.fields if name != "url"}
        for section in ("list", "detail"):
            self.shown |= {("extra", name): name for name in recipe.get(section, {}).get("extra", {})}
        for (table, name), label in self.shown.items():
            self._add(("list", table, name), RuleInput(gettext("%(field)s, in the row") % {"field": label}))
            self._add(("detail", table, name), RuleInput(gettext("%(field)s, on the page") % {"field": label}))
            asked = gettext("%(field)s, as the page shows it") % {"field": label}
            self.fields[f"example.{table}.{name}"] = forms.CharField(label=asked, max_length=2000, required=False)
        for name, field in self.fields.items():
            if "." in name:
                field.widget.attrs["aria-label"] = field.label

    def _add(self, key: Key, field: RecipeInput) -> None:
        name, value = ".".join(key), _table(copy.deepcopy(self.recipe), key).get(key[-1])
        self.fields[name], self.keys[name] = field, key
        self.initial[name] = "" if value is None else field.to_text(value)

    def clean(self) -> dict[str, Any]:
        """Leaves the edited recipe in `self.recipe`. A change of kind is for the caller to make."""
        if self.errors:
            return self.cleaned_data
        data = copy.deepcopy(self.recipe) | {name: self.cleaned_data[name] for name in ("name", "start", "schedule")}
        for name, key in self.keys.items():
            if value := self.cleaned_data[name]:
                _table(data, key)[key[-1]] = value
            elif self.initial[name]:
                del _table(data, key)[key[-1]]
        if self.cleaned_data["new_example"] and not self.cleaned_data["new_name"]:
            self.add_error("new_name", gettext("Give the field a name."))
        try:
            compile_recipe(data)
            self.recipe = data
        except RecipeError as error:
            self.add_error(*((error.key, error.problem) if error.key in self.fields else (None, str(error))))
        return self.cleaned_data

    def examples(self) -> Iterator[tuple[str, str]]:
        """The fields' names, and the values typed for them."""
        typed = [(name, self.cleaned_data[f"example.{table}.{name}"]) for table, name in self.shown]
        typed.append((self.cleaned_data["new_name"], self.cleaned_data["new_example"]))
        return ((name, example) for name, example in typed if example)


def _table(data: Data, key: Key) -> Data:
    for name in key[:-1]:
        data = data.setdefault(name, {})
    return data
