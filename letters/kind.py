from letters.layout import LAYOUT
from letters.models import Letter
from letters.reading import read_letter
from letters.searchable import SEARCHABLE
from records.kinds import Kind

KIND = Kind(
    name="letter",
    plural="letters",
    model=Letter,
    own_fields=("category", "sender", "question", "agency", "replied_at", "reply"),
    text_field="question",
    many=frozenset({"agency", "replied_at", "reply"}),
    verbatim=frozenset({"category", "sender", "question"}),
    read=read_letter,
    searchable=SEARCHABLE,
    layout=LAYOUT,
    is_pending=lambda values: not values["replies"],
    signs=r"来信|信箱|信件|答复|诉求|投诉|\bletter",
    default_recipe="beijing-letters",
)
