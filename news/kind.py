from news.layout import LAYOUT
from news.models import Article
from news.sameness import SAMENESS
from news.searchable import SEARCHABLE
from records.kinds import Kind

KIND = Kind(
    name="article",
    plural="articles",
    model=Article,
    own_fields=("body",),
    text_field="body",
    verbatim=frozenset({"body"}),
    read=lambda raw, as_of: {},
    sameness=SAMENESS,
    searchable=SEARCHABLE,
    layout=LAYOUT,
)
