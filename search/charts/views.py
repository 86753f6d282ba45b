"""A dashboard's page and downloads. A kind's own view names its charts."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import URLPattern, path
from django.utils import timezone, translation
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from records.tables.exporting import FORMATS
from records.tables.writers.text import csv_lines
from search import finding
from search.charts.cards import card_of, marks_of
from search.charts.chart import Chart, Figure
from search.charts.outages import outages_of
from search.charts.periods import UNITS
from search.charts.picture import picture
from search.charts.scope import Scope
from search.errors import BadParameter
from search.selection import Selection
from search.threads import together
from search.views.address import Address
from search.views.base import KindView
from search.views.filters import chips_of, filter_context

# The parameters that a dashboard adds to a search's, and what each can be.
OPTIONS = {"per": tuple(UNITS), "refresh": ("30", "60", "300", "1800")}


class Dashboard(KindView):
    title: Any
    # By name, in the page's order.
    charts: Mapping[str, Callable[[Any], Chart]]
    # Whether charts are made on several threads. They must then not use the database.
    side_by_side = False

    @classmethod
    def routes(cls, plural: str) -> list[URLPattern]:
        view, given = cls.as_view(), {"plural": plural}
        return [
            path(f"{plural}/charts/", view, given, name=f"{plural}-dashboard"),
            path(f"{plural}/charts/<slug:name>.<slug:ending>", view, given),
        ]

    def figures(self, scope: Any) -> list[Figure]:
        raise NotImplementedError

    def prepare(self, scope: Scope) -> Scope:
        """Adds whatever this kind's charts share."""
        return scope

    def settle(self, address: Address, selection: Selection) -> Address:
        """The search to show for the one that was asked for."""
        return address

    def parameter_names(self) -> list[str]:
        return [*(name for name in super().parameter_names() if name not in ("page", "sort", "at")), *OPTIONS]

    def get(self, request: HttpRequest, name: str | None = None, ending: str = "") -> HttpResponse:
        if name is not None and (name not in self.charts or ending not in ("csv", "svg")):
            raise Http404
        here = self.address
        for option, allowed in OPTIONS.items():
            if here.get(option, allowed[0]) not in allowed:
                raise BadParameter(option, _("Choose from: %(values)s.") % {"values": ", ".join(allowed)})
        here = self.settle(here, self.select(here))
        selection = self.select(here)
        results = finding.search(selection, size=0)
        # A signed-in reader's search page would otherwise leave out what that reader has hidden.
        search = here.without(*OPTIONS).having(show=here.get("show", "all"))
        scope = Scope(selection, search, results.total, here, ending == "csv", *outages_of(selection))
        scope = self.prepare(scope)
        if name is not None:
            return self._download(scope, name, ending)
        context = filter_context(here, selection, results) | self._context(scope)
        context["carried"] = [pair for pair in context["carried"] if pair[0] != "refresh"]
        return render(request, "charts/page.html", context)

    def _context(self, scope: Scope) -> dict[str, Any]:
        language = translation.get_language()

        def card(name: str) -> dict[str, Any]:
            with translation.override(language):
                return card_of(name, self.charts[name](scope))

        calls = [partial(card, name) for name in self.charts]
        return {
            "title": self.title,
            "scope": scope,
            "figures": self.figures(scope),
            "cards": together(*calls) if self.side_by_side else [call() for call in calls],
            "is_bare": not scope.total and not self.kind.model.objects.exists(),
            "personal_part": self._personal_part(scope),
            "everything": scope.here.without("show"),
            "download": scope.here.without("refresh"),
            "refresh": scope.here.get("refresh"),
            "intervals": zip(
                OPTIONS["refresh"], (_("30 seconds"), _("1 minute"), _("5 minutes"), _("30 minutes")), strict=True
            ),
        }

    def _personal_part(self, scope: Scope) -> str:
        return _("Only part of your inbox is counted.") if scope.selection.extra else ""

    def _download(self, scope: Scope, name: str, ending: str) -> HttpResponse:
        chart, now = self.charts[name](scope), timezone.localtime()
        if ending == "csv":
            reply = HttpResponse(csv_lines(*chart.table()), content_type=FORMATS["csv"].content_type)
        else:
            words = [f"“{scope.selection.q}”"] if scope.selection.q else []
            words += [f"{chip.label}: {chip.value}" for chip in chips_of(scope.here, scope.selection)]
            search = _("Search: %(words)s") % {"words": "; ".join(words)} if words else ""
            notes = [*(note.text for note in chart.notes), marks_of(chart), search, self._personal_part(scope)]
            # Its links would lead nowhere once it is saved.
            bare = replace(chart, rows=[replace(row, links=[""]) for row in chart.rows])
            drawn = picture(bare, [*notes, f"Gleanery, {now:%Y-%m-%d %H:%M}"])
            reply = HttpResponse(drawn, content_type="image/svg+xml; charset=utf-8")
        filename = f"{self.kind.plural}-{name}-{now.date()}.{ending}"
        reply["Content-Disposition"] = content_disposition_header(True, filename) or ""
        return reply
