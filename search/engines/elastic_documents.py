"""A django-elasticsearch-dsl document for each kind.

Its signal processors are not used: they index before the commit, and one never deletes. The outbox does their job.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from django.conf import settings
from django_elasticsearch_dsl import Document, fields
from django_elasticsearch_dsl.registries import DocumentRegistry
from elasticsearch.dsl import MetaField

from records.kinds import Kind
from search.engines import Entry
from search.engines.elastic_client import client
from search.fields import Type, fields_of

_FIELDS: dict[Type, Callable[[], Any]] = {
    # Nothing is scored, so lengths need not be kept.
    Type.TEXT: lambda: fields.TextField(analyzer="whitespace", norms=False),
    Type.KEYWORD: fields.KeywordField,
    Type.LIST: fields.KeywordField,
    Type.NUMBER: fields.DoubleField,
    Type.KEY: fields.LongField,
}


class Group(Document):
    """Is given finished entries rather than model instances."""

    class Meta:
        dynamic = MetaField("strict")
        # Results are read from the database.
        source = MetaField(enabled=False)

    @classmethod
    def generate_id(cls, entry: Entry) -> int:
        return entry["group"]

    def prepare(self, entry: Entry) -> Entry:
        return entry

    @classmethod
    def _get_connection(cls, using: Any = None) -> Any:
        return client().options(request_timeout=120)


@cache
def document(kind: Kind, index: str) -> type[Group]:
    sizes = {"number_of_shards": settings.SEARCH_SHARDS, "number_of_replicas": settings.SEARCH_REPLICAS}
    body = {name: _FIELDS[type_]() for name, type_ in fields_of(kind).items()}
    body["Index"] = type("Index", (), {"name": index, "settings": sizes})
    body["Django"] = type("Django", (), {"model": kind.model, "ignore_signals": True, "auto_refresh": False})
    return DocumentRegistry().register_document(type(f"{kind.model.__name__}Document", (Group,), body))
