"""A form for everything that a recipe says. The field `list__item` is the recipe's `list.item`."""

import copy
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from crawler.admin.inputs import JsonInput, LinesInput, RecipeInput, RuleInput, TableInput
from crawler.models import Site
from crawler.recipe.compiling import compile_recipe
from crawler.recipe.secrets import masked, unmasked
from crawler.recipe.table import RecipeError
from records.kinds import all_kinds


def _number(label: Any, help_text: Any, default: float) -> forms.Field:
    field = forms.FloatField if isinstance(default, float) else forms.IntegerField
    return field(label=label, help_text=help_text, required=False, widget=forms.NumberInput({"placeholder": default}))


def _flag(label: Any, help_text: Any) -> forms.Field:
    return forms.BooleanField(label=label, help_text=help_text, required=False)


class SiteForm(forms.ModelForm):
    name = RecipeInput(_("Name"), _("Readers see it as the source of each record."), required=True)
    kind = forms.ChoiceField(
        label=_("Kind"), choices=lambda: [(kind.name, kind.model._meta.verbose_name) for kind in all_kinds()]
    )
    start = LinesInput(
        _("Start addresses"),
        _("One a line: a list page, a feed or a sitemap. It may hold {page}, {offset}, {token} and {keyword}."),
        required=True,
    )
    schedule = RecipeInput(
        _("Schedule"), _("A cron line, such as 0 */2 * * * for every two hours. Leave it empty to crawl by hand only.")
    )
    keywords = LinesInput(_("Keywords"), _("One a line. The crawl repeats for each, put in for {keyword}."))
    exhaustive = _flag(_("Exhaustive"), _("The lists hold every open job, so one that leaves them has closed."))

    list__item = RecipeInput(
        _("Row"),
        _("Matches once for each record: CSS such as div.job, XPath, or JMESPath on JSON. Not for feeds or sitemaps."),
    )
    list__link = RuleInput(_("Link"), _("Within the row: the record's address, such as a::attr(href)."))
    list__next = RuleInput(_("Next page"), _("The link to the next page, such as a.next::attr(href)."))
    list__fields = TableInput(_("Fields in the row"))
    list__require = LinesInput(_("Required words"), _("One a line. A row with none of them is not fetched."))
    list__exclude = LinesInput(_("Excluded words"), _("One a line. A row with any of them is not fetched."))
    list__extra = TableInput(_("Further fields in the row"), _("Under any name. They are kept, shown and exported."))
    list__script = RecipeInput(_("Inline script"), _("The variable or script id that holds the rows as JSON."))
    list__method = forms.ChoiceField(label=_("Method"), choices=[("", "GET"), ("POST", "POST")], required=False)
    list__form = TableInput(_("Form"), _("Sent with each list request, one a line, such as pageNo = {page}"))
    list__json = JsonInput(_("JSON body"), _('Sent by POST in place of a form, such as {"page": "{page}"}'))
    list__token = RuleInput(_("Token"), _("Where a page gives the value to send back as {token}."))
    list__first_page = _number(_("First page"), _("Where {page} starts."), 1)
    list__click = RecipeInput(_("Button"), _("Clicked for each further page. It needs the browser."))

    follow__list = LinesInput(_("Links to lists"), _("Regular expressions, one a line, searched in each link."))
    follow__detail = LinesInput(_("Links to records"), _("Such as /content_\\d+\\.htm"))

    detail = _flag(
        _("Always open each record's page"),
        _("Otherwise it is opened only if it has fields above, or the row has none."),
    )
    detail__fields = TableInput(_("Fields on the page"))
    detail__extra = TableInput(_("Further fields on the page"), _("Such as 融资情况 = .financing"))

    delay = _number(_("Delay"), _("Seconds between two requests to one host. A longer Crawl-delay wins."), 1.0)
    concurrency = _number(_("Concurrency"), _("How many requests may be under way at once."), 2)
    max_pages = _number(_("Page budget"), _("A run ends after this many pages."), 200_000)
    max_depth = _number(_("Depth budget"), _("How many list pages a run follows in a row."), 5_000)
    hosts = LinesInput(_("Further hosts"), _("One a line: hosts that links, redirects and scripts may also reach."))
    proxy = _flag(_("Use the proxies"), _("Every request goes through the pool, or not at all."))
    # Django takes declared fields off the class, so this does not hide Form.render.
    render = _flag(_("Use a browser"), _("For pages that a script draws."))  # type: ignore[assignment]
    encoding = RecipeInput(_("Encoding"), _("Only for a site that declares the wrong one, such as gb18030."))
    user_agent = RecipeInput(_("User agent"), _("Gleanery's own name is always added to it."))
    headers = TableInput(_("Headers"), _("One a line, such as Referer = https://example.com/. Tokens are hidden."))
    cookies = RecipeInput(_("Cookies"), _("As a browser sends them: a=1; b=2. They are hidden once saved."))
    plugin = RecipeInput(_("Plugin"), _("A Python class, from a package that GLEANERY_PLUGINS lists."))

    login__url = RecipeInput(_("Sign-in page"), _("The page with the form. Use an account of your own."))
    login__username = RecipeInput(_("User name"))
    login__password = RecipeInput(
        _("Password"), strip=False, widget=forms.PasswordInput({"autocomplete": "new-password"}, render_value=True)
    )
    login__username_field = RecipeInput(_("Name of the user box"), _("Only if it is not found by itself."))
    login__password_field = RecipeInput(_("Name of the password box"), _("Only if it is not found by itself."))

    class Meta:
        model = Site
        fields = ["enabled"]

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.stored = self.instance.data
        shown = masked(self.stored)
        for name in self.declared_fields:
            field, (table, key) = self.fields[name], _place(shown, name)
            if key in table:
                self.initial[name] = field.to_text(table[key]) if isinstance(field, RecipeInput) else table[key]
        self.initial["detail"] = self.stored.get("detail") is not None
        self.initial["list__method"] = str(self.initial.get("list__method", "")).upper().replace("GET", "")
        if self.instance.pk:
            # Records name their source, so a site keeps its name and kind.
            self.initial["kind"] = self.instance.kind
            self.fields["name"].disabled = self.fields["kind"].disabled = True
        else:
            self.initial.setdefault("schedule", "0 */2 * * *")
        names = "; ".join(f"{kind.model._meta.verbose_name}: {', '.join(kind.fields)}" for kind in all_kinds())
        self.fields["list__fields"].help_text = gettext("One a line, such as title = h1. Names for %(names)s.") % {
            "names": names
        }
        self.fields["detail__fields"].help_text = gettext(
            "As for the row. To keep part of the text: published_at = %(rule)s. "
            "A field with no selector comes from schema.org markup or the page's main text."
        ) % {"rule": "{ select = \"time\", regex = '发布于(.+)' }"}

    def clean(self) -> dict[str, Any]:
        """Leaves the whole recipe in `self.recipe`."""
        if self.errors:
            return self.cleaned_data
        data = copy.deepcopy(self.stored)
        for name in self.declared_fields:
            (table, key), value = _place(data, name), self.cleaned_data[name]
            if name == "detail":
                continue
            if value is None or value is False or value == "":
                table.pop(key, None)
            else:
                table[key] = value
        always = ["detail"] if self.cleaned_data["detail"] else []
        data = {key: value for key, value in data.items() if value != {} or key in always}
        if not self.instance.pk and Site.objects.filter(name=data["name"]).exists():
            self.add_error("name", gettext("A site with this name exists."))
        try:
            self.recipe = unmasked(data, self.stored)
            compile_recipe(self.recipe)
        except RecipeError as error:
            parts = error.key.split(".")
            at = next((each for each in ("__".join(parts[:2]), parts[0]) if each in self.fields), None)
            self.add_error(at, error.problem if at == "__".join(parts) else str(error))
        return self.cleaned_data


def _place(data: dict[str, Any], name: str) -> tuple[dict[str, Any], str]:
    """The table that holds this form field's key, and the key."""
    section, _separator, key = name.rpartition("__")
    return (data.setdefault(section, {}) if section else data), key


def _section(title: Any, names: str, *, folded: bool = True) -> tuple[Any, Any]:
    return title, {"fields": names.split(), "classes": ["collapse"] if folded else []}


FIELDSETS = [
    _section(None, "name kind start schedule enabled", folded=False),
    _section(_("The list"), "list__item list__link list__next list__fields", folded=False),
    _section(_("Each record's page"), "detail__fields detail__extra detail", folded=False),
    _section(_("Which records"), "keywords list__require list__exclude exhaustive"),
    _section(_("Link patterns, in place of a list"), "follow__list follow__detail"),
    _section(
        _("Lists behind forms, APIs and scripts"),
        "list__method list__form list__json list__token list__first_page list__script list__extra render list__click",
    ),
    _section(_("Pace and bounds"), "delay concurrency max_pages max_depth hosts proxy"),
    _section(_("Signing in"), "login__url login__username login__password login__username_field login__password_field"),
    _section(_("Requests"), "headers cookies user_agent encoding plugin"),
]
