from operator import itemgetter

from django.utils.translation import gettext_lazy as _

from records import searchable as common
from records.searchable import Facet, Searchable, Text

SEARCHABLE = Searchable(
    texts=(Text("title", ("title", "标题"), suggests="title"), Text("body")),
    columns=(),
    facets=(common.SOURCE, common.RECENT, Facet("title", _("Title"), itemgetter("title"), size=0)),
    ranges=(common.PUBLISHED,),
    sorts=(common.RELEVANCE, common.NEWEST, common.LAST_ADDED),
)
