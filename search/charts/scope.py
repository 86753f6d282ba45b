"""The search that a dashboard shows, and the links into its parts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from django.utils.translation import gettext as _

from search import figures, rankings
from search.charts.chart import Chart, Column, Note, Row
from search.selection import Bounds, Selection
from search.views.address import Address

# How many rows a chart of the commonest values has on the page, and in its CSV.
ON_PAGE, IN_FILE = 12, 1000


@dataclass(frozen=True)
class Scope:
    selection: Selection
    # The same search, as the search page takes it.
    address: Address
    total: int
    # The dashboard's own address.
    here: Address = field(default_factory=Address)
    # For a CSV, which has room for more rows.
    is_full: bool = False
    # By day, as `date.toordinal` counts, the sources that were down.
    outages: Mapping[int, Sequence[str]] = field(default_factory=dict)
    # Those that the search draws on.
    sources: Sequence[str] = ()

    def most(self, on_page: int = ON_PAGE) -> int:
        return IN_FILE if self.is_full else on_page

    def link(self, **limits: str | Bounds) -> str:
        """The part of the search that has these values of facets, and lies within these bounds of ranges."""
        searchable, address = self.selection.kind.searchable, self.address
        for name, limit in limits.items():
            if not isinstance(limit, str):
                address = address.having(**self._within(name, limit))
            elif name in self.selection.choices and searchable.facet(name).many:
                address = Address((*address.pairs, ("with", f"{name}:{limit}")))
            else:
                address = address.having(**{name: limit})
        return f"/{self.selection.kind.plural}/{address}"

    def label(self, facet: str, value: str) -> str:
        return str(self.selection.kind.searchable.facet(facet).labels.get(value, value))

    def _within(self, name: str, bounds: Bounds) -> dict[str, str]:
        span = next(span for span in self.selection.kind.searchable.ranges if span.name == name)
        given, found = self.selection.bounds.get(name, (None, None)), {}
        for parameter, tighter, *ends in zip(span.parameters, (max, min), bounds, given, strict=True):
            if ends[0] is not None:
                end = tighter(end for end in ends if end is not None)
                found[parameter] = date.fromordinal(int(end)).isoformat() if span.is_date else str(end)
        return found


def basis(count: int, *left_out: tuple[int, str]) -> Note:
    """How many records a chart rests on. Each reason for leaving some out has a place for their %(count)s."""
    reasons = [reason % {"count": f"{number:,}"} for number, reason in left_out if number > 0]
    rest = _("Left out: %(reasons)s.") % {"reasons": _("; ").join(reasons)} if reasons else _("None left out.")
    return Note(_("Records: %(count)s.") % {"count": f"{count:,}"} + f" {rest}")


def cut_short(rows: int, most: int) -> list[Note]:
    return (
        [Note(_("The top %(count)s are shown; the CSV goes further.") % {"count": f"{most:,}"})] if rows >= most else []
    )


def ranking(scope: Scope, facet: str, title: str, about: str, lacking: str, on_page: int = ON_PAGE) -> Chart:
    """A bar for each of a facet's commonest values."""
    selection, most = scope.selection, scope.most(on_page)
    stated, found = figures.having(selection, facet), rankings.commonest(selection, facet, most)
    rows = [
        Row(scope.label(facet, value), (count, count / max(stated, count)), [scope.link(**{facet: value})])
        for value, count in found.items()
    ]
    return Chart(
        title,
        about,
        str(selection.kind.searchable.facet(facet).label),
        [Column(str(selection.kind.model._meta.verbose_name_plural).capitalize()), Column(_("Share"), ".1%")],
        rows,
        [basis(stated, (scope.total - stated, lacking)), *cut_short(len(rows), most)],
        caption="{0} · {1}",
    )
