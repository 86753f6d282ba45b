from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from inbox.views.reading import Personal
from letters.statistics import charts
from search import figures, finding
from search.charts.chart import Chart, Column, Figure, small
from search.charts.scope import Scope
from search.charts.views import Dashboard


def _types(scope: Scope) -> Chart:
    about = _("Letters of each type, and the share of them that is not answered.")
    return charts.by_answer(scope, "category", _("Letters by type"), about, _("%(count)s with no type"))


def _agencies(scope: Scope) -> Chart:
    about = _("Letters by the agency that replied first, or else was written to, and the share not answered.")
    return charts.by_answer(scope, "agency", _("Letters by agency"), about, _("%(count)s with no agency"))


class LettersPage(Dashboard, Personal):
    title = gettext_lazy("Letters and replies")
    charts = {
        "over-time": charts.over_time,
        "agencies": _agencies,
        "agency-days": charts.waits_by_agency,
        "types": _types,
        "days": charts.waits,
        "topics": charts.topics,
        "alike": charts.alike,
    }

    def figures(self, scope: Scope) -> list[Figure]:
        found = [Figure(_("Letters"), f"{scope.total:,}", link=scope.link())]
        if scope.total:
            waiting = finding.count(charts.answered(scope, "no"))
            share = _("%(share)s of the letters") % {"share": f"{waiting / scope.total:.1%}"}
            found.append(Figure(_("Not answered"), f"{waiting:,}", share, scope.link(answered="no") if waiting else ""))
        if days := figures.spreads(scope.selection, "wait").get(()):
            show = Column("", ",.1f").show
            rests = small(days.count) or _("Replies: %(count)s") % {"count": f"{days.count:,}"}
            found += [
                Figure(_("Median days to reply"), show(days.percentile(50)), rests),
                Figure(_("Days to reply, 90th percentile"), show(days.percentile(90)), rests),
            ]
        return found
