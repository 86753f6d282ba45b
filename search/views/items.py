"""Records made ready to show, on a page, in a digest or in a terminal."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.template.loader import get_template
from django.utils.safestring import SafeString, mark_safe
lazy from lxml import html

from records.kinds import Kind
from records.masking import mask_all
from records.models import Record
from search.highlight import highlight, snippet
from search.query import Query

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]")


@dataclass
class Item:
    kind: Kind
    # Masked in place, so never to be saved.
    record: Record
    query: Query
    # Those of its copies, apart from its own.
    other_sources: list[str]
    # The reader's own marks, where there is a reader.
    marks: Any = None

    @property
    def path(self) -> str:
        return f"/{self.kind.plural}/{self.record.id}/"

    @property
    def source_url(self) -> str | None:
        return web_address(self.record)

    @property
    def link(self) -> str:
        """For use away from the site: the source, which a phone can reach when the laptop is shut."""
        return self.source_url or settings.SITE_URL + self.path

    @property
    def title(self) -> SafeString:
        return mark_safe(highlight(self.record.title, self.query, column="title"))

    @property
    def snippet(self) -> SafeString:
        """From the main text, unless only another long text, such as a reply, has the words."""
        others = [text.column for text in self.kind.searchable.texts if not text.prefixes]
        texts = (getattr(self.record, column) for column in dict.fromkeys([self.kind.text_field, *others]))
        snippets = [snippet(text, self.query) for text in texts if text]
        return mark_safe(next((found for found in snippets if "<mark>" in found), snippets[0] if snippets else ""))

    @property
    def template(self) -> Any:
        return template_of(self.kind, "result")

    @property
    def facts(self) -> list[str]:
        """What the kind's result template shows beside the title, as plain text."""
        drawn = self.template.render({"item": self, "record": self.record, "frame": "search/facts.html"})
        return [printable(fact.text_content()) for fact in html.fromstring(printable(drawn)).iterfind("*")]


def items_of(kind: Kind, records: Sequence[Record], query: Query, *, masked: bool = True) -> list[Item]:
    sources = defaultdict(list)
    if kind.sameness:
        copies = kind.model.objects.filter(group__in=[record.group for record in records], duplicate_of__isnull=False)
        for group, source in copies.values_list("group", "source").order_by("source").distinct():
            sources[group].append(source)
    if masked and kind.layout.private:
        columns = [field.name for field in kind.model._meta.fields if field.name not in ("url", "source", "raw")]
        for record in records:
            record.__dict__.update({column: mask_all(getattr(record, column)) for column in columns})
    return [
        Item(kind, record, query, [source for source in sources[record.group] if source != record.source])
        for record in records
    ]


def template_of(kind: Kind, name: str) -> Any:
    return get_template(f"{kind.model._meta.app_label}/{name}.html")


def web_address(record: Record) -> str | None:
    return record.url if record.url and record.url.lower().startswith(("http://", "https://")) else None


def printable(text: str) -> str:
    """On one line, and without the control characters that a terminal would obey and that XML forbids."""
    return " ".join(_CONTROLS.sub(" ", text).split())
