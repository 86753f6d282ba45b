from operator import itemgetter

from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from letters.statistics.topics import topics_of
from records import searchable as common
from records.searchable import Facet, Range, Row, Searchable, Text, days_between


def days_to_reply(row: Row) -> int | None:
    return days_between(row["published_at"], row["replied_at"])


def _year(row: Row) -> str | None:
    return row["published_at"] and str(timezone.localtime(row["published_at"]).year)


def _answered(row: Row) -> str:
    return "yes" if row["replies"] else "no"


SEARCHABLE = Searchable(
    texts=(
        Text("title", ("title", "标题"), suggests="title"),
        Text("agency", ("agency", "单位", "部门"), suggests="agency"),
        Text("question"),
        Text("reply"),
    ),
    columns=("category", "replied_at", "replies", "alike"),
    facets=(
        Facet("agency", _("Agency"), itemgetter("agency")),
        Facet("category", _("Type"), itemgetter("category")),
        Facet("answered", _("Answered"), _answered, labels={"yes": _("Answered"), "no": _("Not answered")}),
        Facet("topic", _("Topic"), lambda row: topics_of(row["title"]), many=True, size=50),
        common.RECENT,
        Facet("year", _("Year"), _year),
        common.SOURCE,
        Facet("title", _("Title"), itemgetter("title"), size=0),
        Facet("alike", _("Near-identical group"), lambda row: row["alike"] and str(row["alike"]), size=0),
    ),
    ranges=(
        common.PUBLISHED,
        common.days("replied", _("Replied"), "replied_at"),
        Range("wait", _("Days to reply"), days_to_reply),
    ),
    sorts=(common.RELEVANCE, common.NEWEST, common.LAST_ADDED),
)
