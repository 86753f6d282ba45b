"""The charts of pay. Each rests on the jobs that state it, in one currency."""

from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from jobs.market.currency import Paid
from jobs.reports.computing import TITLES_A_CITY
from search import figures, rankings
from search.charts.chart import Chart, Column, Note, Row, small
from search.charts.scope import Scope, basis, cut_short
from search.clauses import OneOf
from search.fields import facet_field
from search.figures import Spread
from search.filtering import in_currency
from search.selection import Selection

QUARTILES = (25, 50, 75)


@dataclass(frozen=True, kw_only=True)
class Market(Scope):
    paid: Paid

    @property
    def stating(self) -> Selection:
        """The jobs that state pay in the currency."""
        return self.paid.selection.narrowed(in_currency(self.paid.selection))

    @property
    def currency(self) -> str:
        return _currency_name(self.paid.selection.currency)

    def pay_link(self, **values: str) -> str:
        address = self.address.having(currency=self.paid.selection.currency or "")
        return replace(self, address=address).link(**values, pay=(0, None))

    def pay_basis(self, facet: str, lacking: str) -> list[Note]:
        """`lacking` is for the jobs that state pay and have no value of the facet."""
        paid, counted = self.paid, figures.having(self.stating, facet)
        note = basis(
            counted,
            (self.total - paid.count - paid.otherwise, _("%(count)s with no pay")),
            (paid.otherwise, _("%(count)s paid in another currency")),
            (paid.count - counted, lacking),
        )
        others = [code for code in paid.by_currency if code != paid.selection.currency]
        switch = _("Show pay in %(currency)s.")
        links = {switch % {"currency": _currency_name(code)}: self.here.having(currency=code) for code in others[:3]}
        return [note, *(Note("", action, str(link)) for action, link in links.items())]


def spread_by(market: Market, facet: str, title: str, lacking: str) -> Chart:
    known, most = market.selection.kind.searchable.facet(facet), market.most()
    values = list(known.labels or rankings.commonest(market.stating, facet, most))
    found = figures.spreads(market.paid.selection.narrowed(OneOf(facet_field(facet), values)), "pay", facet)
    rows = [
        Row(market.label(facet, value), _summary(pay), [market.pay_link(**{facet: value})], small(pay.count))
        for value in values
        if (pay := found.get((value,)))
    ]
    about = _("Monthly pay in %(currency)s. The box holds the middle half of the jobs, and the line is the median.")
    return Chart(
        title,
        about % {"currency": market.currency},
        str(known.label),
        [Column(_("Jobs")), *_quartile_columns()],
        rows,
        [*market.pay_basis(facet, lacking), *cut_short(len(rows), most)],
        shape="boxes",
        plotted=(1, 2, 3),
        caption="{2} ({1}–{3})",
    )


def best_paid(market: Market) -> Chart:
    cities = rankings.commonest(market.stating, "city", market.most())
    best = rankings.highest_means(market.paid.selection, "pay", "title", "city", cities, TITLES_A_CITY)
    rows = [
        Row(name, (count, mean), [market.pay_link(city=city, title=name)], small(count), panel=city)
        for city, titles in best.items()
        for name, count, mean in titles
    ]
    return Chart(
        _("Best-paid titles"),
        _("In each city, the titles with the highest mean monthly pay, in %(currency)s.")
        % {"currency": market.currency},
        _("Title"),
        [Column(_("Jobs")), Column(_("Mean pay"))],
        rows,
        [*market.pay_basis("city", _("%(count)s with no city")), *_other_cities(len(cities), market)],
        plotted=(1,),
        caption="{1} ({0})",
        panels=_("City"),
    )


def skills(market: Market) -> Chart:
    rows, most = [], market.most()
    for skill, count in rankings.commonest(market.selection, "skill", most).items():
        # One question for each skill is several times as fast as one that groups by a list.
        pay = figures.spreads(market.paid.selection.narrowed(OneOf(facet_field("skill"), [skill])), "pay").get(())
        values = (count, *(_summary(pay) if pay else (0, None, None, None)))
        links = [market.link(skill=skill), market.pay_link(skill=skill)]
        rows.append(Row(skill, values, links, small(pay.count) if pay else ""))
    named, paid = figures.having(market.selection, "skill"), figures.having(market.stating, "skill")
    about = _("Jobs that name each skill, and their median monthly pay in %(currency)s. A job can name several.")
    return Chart(
        _("Skills in demand"),
        about % {"currency": market.currency},
        _("Skill"),
        [Column(_("Jobs")), Column(_("Jobs with pay")), *_quartile_columns()],
        rows,
        [
            basis(named, (market.total - named, _("%(count)s that name no known skill"))),
            Note(_("Pay rests on %(count)s of them.") % {"count": f"{paid:,}"}),
            *cut_short(len(rows), most),
        ],
        caption="{0} · {3}",
    )


def _other_cities(shown: int, market: Market) -> list[Note]:
    is_cut = shown == market.most()
    return [Note(_("The largest cities are shown; filter by city, or take the CSV, for others."))] if is_cut else []


def _summary(pay: Spread) -> tuple[float, ...]:
    return (pay.count, *map(pay.percentile, QUARTILES))


def _quartile_columns() -> list[Column]:
    return [Column(_("Lower quartile")), Column(_("Median")), Column(_("Upper quartile"))]


def _currency_name(code: str | None) -> str:
    return code if code and code != "XXX" else _("no stated currency")
