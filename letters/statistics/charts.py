"""The charts of the letters page."""

from dataclasses import replace
from itertools import pairwise

from django.db.models import Min
from django.utils.translation import gettext as _

from letters.models import Letter
from records.masking import mask
from search import figures, finding, rankings
from search.charts.chart import Chart, Column, Note, Row, small
from search.charts.periods import Period, Timeline, by_day
from search.charts.scope import ON_PAGE, Scope, basis, cut_short, ranking
from search.clauses import Between, OneOf
from search.fields import facet_field, range_field
from search.selection import Selection

# Where each band of days to reply starts.
WAITS = (0, 1, 2, 4, 8, 16, 31, 61)
TOPICS = 50
# A city has many agencies, and a reader looks for one of them in the table.
IN_TABLE = 200


def answered(scope: Scope, value: str = "yes") -> Selection:
    return scope.selection.narrowed(OneOf(facet_field("answered"), [value]))


def over_time(scope: Scope) -> Chart:
    sent, replied = by_day(scope.selection, "date"), by_day(scope.selection, "replied")
    timeline = Timeline(scope, [sent, replied], "month")

    def count(period: Period) -> list[tuple[int, str]]:
        return [
            (period.total(sent), scope.link(date=period.days)),
            (period.total(replied), scope.link(replied=period.days)),
        ]

    replies = Note(_("Replies with a date in these periods: %(count)s.") % {"count": f"{timeline.total(replied):,}"})
    return Chart(
        _("Letters and replies over time"),
        _("Letters by the day on which they were sent, and first replies by the day on which they were given."),
        timeline.heading,
        [Column(_("Letters")), Column(_("Replies"))],
        timeline.rows(count),
        timeline.notes(timeline.total(sent), sent, replies),
        shape="columns",
        plotted=(0, 1),
        choices=timeline.choices,
    )


def by_answer(scope: Scope, facet: str, title: str, about: str, lacking: str) -> Chart:
    """A facet's commonest values, each split into the letters answered and not."""
    whole = ranking(scope, facet, title, about, lacking, IN_TABLE)
    waiting = figures.counts(answered(scope, "no"), facet)
    rows = []
    for row in whole.rows:
        count, unanswered = int(row.values[0] or 0), waiting.get((row.label,), 0)
        links = [*row.links, *(scope.link(**{facet: row.label}, answered=value) for value in ("yes", "no"))]
        rows.append(Row(row.label, (count, count - unanswered, unanswered, unanswered / count), links, small(count)))
    counts = [Column(_("Letters")), Column(_("Answered")), Column(_("Not answered"))]
    columns = [*counts, Column(_("Unanswered share"), ".1%")]
    return replace(whole, columns=columns, rows=rows, plotted=(1, 2), caption="{0} · {3}", drawn=ON_PAGE)


def waits(scope: Scope) -> Chart:
    days = {} if (spread := figures.spreads(scope.selection, "wait").get(())) is None else spread.counts
    timed, rows = sum(days.values()), []
    for start, following in pairwise([*WAITS, None] if days else []):
        low, high = start or 0, following and following - 1
        count = sum(times for wait, times in days.items() if low <= wait and (high is None or wait <= high))
        label = (
            _("%(days)d or more") % {"days": low}
            if high is None
            else _("%(low)d to %(high)d") % {"low": low, "high": high}
        )
        rows.append(Row(str(low) if low == high else label, (count, count / timed), [scope.link(wait=(low, high))]))
    return Chart(
        _("Days to reply"),
        _("Answered letters, by the calendar days from the letter to its first reply."),
        _("Days"),
        [Column(_("Letters")), Column(_("Share"), ".1%")],
        rows,
        [basis(timed, *_untimed(scope, timed))],
        caption="{0} · {1}",
    )


def waits_by_agency(scope: Scope) -> Chart:
    timed, most = scope.selection.narrowed(Between(range_field("wait"))), scope.most(IN_TABLE)
    agencies = list(rankings.commonest(timed, "agency", most))
    found = figures.spreads(timed.narrowed(OneOf(facet_field("agency"), agencies)), "wait", "agency")
    rows = [
        Row(
            agency,
            (days.count, days.percentile(50), days.percentile(90)),
            [scope.link(agency=agency, wait=(0, None))],
            small(days.count),
        )
        for agency in agencies
        if (days := found.get((agency,)))
    ]
    # The slowest first, but one late letter must not put a small agency at the top.
    rows.sort(key=lambda row: (bool(small(int(row.values[0] or 0))), -(row.values[1] or 0)))
    count, counted = finding.count(timed), figures.having(timed, "agency")
    return Chart(
        _("Days to reply, by agency"),
        _(
            "The slowest come first, and those with few letters last. The line is the median, and the box runs to the "
            "90th percentile: nine replies in ten came within it."
        ),
        _("Agency"),
        [Column(_("Letters")), Column(_("Median"), ",.1f"), Column(_("90th percentile"), ",.1f")],
        rows,
        [
            basis(counted, *_untimed(scope, count), (count - counted, _("%(count)s with no agency"))),
            *cut_short(len(rows), most),
        ],
        shape="boxes",
        plotted=(1, 1, 2),
        caption="{1} · {2}",
        drawn=ON_PAGE,
    )


def topics(scope: Scope) -> Chart:
    about = _("Nouns and verbs in the letters' titles. The larger a word, the more letters have it.")
    chart = ranking(scope, "topic", _("Frequent topics"), about, _("%(count)s with no such word"), TOPICS)
    return replace(chart, shape="cloud")


def alike(scope: Scope) -> Chart:
    groups = rankings.commonest(scope.selection, "alike", scope.most(), least=2)
    firsts = Letter.objects.filter(alike__in=map(int, groups)).values("alike").annotate(first=Min("id")).values("first")
    titles = dict(Letter.objects.filter(id__in=firsts).values_list("alike", "title"))
    rows = [
        Row(mask(titles.get(int(group), group)), [count], [scope.link(alike=group)]) for group, count in groups.items()
    ]
    return Chart(
        _("Near-identical letters"),
        _("Groups of letters with nearly the same text, under the title of the first. Each letter still counts."),
        _("Title"),
        [Column(_("Letters"))],
        rows,
        [basis(scope.total), *cut_short(len(rows), scope.most())],
    )


def _untimed(scope: Scope, timed: int) -> list[tuple[int, str]]:
    replied = finding.count(answered(scope))
    return [
        (scope.total - replied, _("%(count)s not answered")),
        (replied - timed, _("%(count)s with a date missing or out of order")),
    ]
