from dataclasses import replace

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from inbox.views.reading import Personal
from jobs.market import history, pay
from jobs.market.currency import settle
from jobs.market.pay import Market
from search import figures
from search.charts.chart import Chart, Figure, small
from search.charts.scope import Scope, ranking
from search.charts.views import Dashboard
from search.selection import Selection
from search.views.address import Address

CLOUD_WORDS = 50


def _cities(market: Market) -> Chart:
    return ranking(market, "city", _("Jobs by city"), _("Distinct jobs in each city."), _("%(count)s with no city"))


def _employers(market: Market) -> Chart:
    about = _("Distinct jobs at each employer, by its name as written.")
    return ranking(market, "company", _("Top employers"), about, _("%(count)s with no employer"))


def _tags(market: Market) -> Chart:
    about = _("The larger a tag, the more jobs carry it. A job can carry several.")
    return replace(ranking(market, "tag", _("Tags"), about, _("%(count)s with no tag"), CLOUD_WORDS), shape="cloud")


class MarketPage(Dashboard, Personal):
    title = gettext_lazy("Job market")
    side_by_side = True
    charts = {
        "cities": _cities,
        "city-pay": lambda market: pay.spread_by(market, "city", _("Pay by city"), _("%(count)s with no city")),
        "best-paid": pay.best_paid,
        "skills": pay.skills,
        "education-pay": lambda market: pay.spread_by(
            market, "education", _("Pay by education"), _("%(count)s that state no education")
        ),
        "experience-pay": lambda market: pay.spread_by(
            market, "experience", _("Pay by experience"), _("%(count)s that state no experience")
        ),
        "tags": _tags,
        "employers": _employers,
        "new-and-closed": history.new_and_closed,
        "open": history.open_jobs,
    }

    def settle(self, address: Address, selection: Selection) -> Address:
        self.paid = settle(selection)
        return address.having(currency=self.paid.selection.currency) if self.paid.is_unusual else address

    def prepare(self, scope: Scope) -> Market:
        return Market(**vars(scope), paid=self.paid)

    def figures(self, market: Market) -> list[Figure]:
        labels = {"hide": _("Open jobs"), "include": _("Open and closed jobs"), "only": _("Closed jobs")}
        found = [Figure(labels[market.selection.closed], f"{market.total:,}", _("Copies count once"), market.link())]
        if spread := figures.spreads(market.paid.selection, "pay").get(()):
            low, median, high = (f"{spread.percentile(percent):,.0f}" for percent in pay.QUARTILES)
            values = {
                "currency": market.currency,
                "low": low,
                "high": high,
                "share": f"{spread.count / max(market.total, 1):.1%}",
            }
            middle = small(spread.count) or _("Middle half: %(low)s–%(high)s") % values
            found += [
                Figure(_("Median monthly pay, %(currency)s") % values, median, middle),
                Figure(
                    _("Jobs with pay in %(currency)s") % values, f"{spread.count:,}", values["share"], market.pay_link()
                ),
            ]
        return found
