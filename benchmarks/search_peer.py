"""The faceted search that a Django developer would write with django-elasticsearch-dsl."""

import re
from typing import Any

from django_elasticsearch_dsl import Document, fields
from django_elasticsearch_dsl.registries import registry
from elasticsearch.dsl import FacetedSearch, RangeFacet, TermsFacet, connections

from jobs.models import Job
from jobs.searchable import EXPERIENCE_BANDS, PAY_BANDS, SEARCHABLE
from search.engines.elastic_client import OpenSearchNode


@registry.register_document
class JobDocument(Document):
    title = fields.TextField(analyzer="cjk")
    company = fields.TextField(analyzer="cjk", fields={"raw": fields.KeywordField()})
    tags = fields.TextField(analyzer="cjk", fields={"raw": fields.KeywordField()})
    description = fields.TextField(analyzer="cjk")
    city = fields.KeywordField()
    district = fields.KeywordField()
    education = fields.KeywordField()
    source = fields.KeywordField()
    skills = fields.KeywordField()
    monthly_pay = fields.DoubleField()
    experience_min = fields.IntegerField()
    published_at = fields.DateField()

    class Index:
        name = "plain-jobs"
        settings = {"number_of_shards": 1, "number_of_replicas": 0, "queries.cache.enabled": False}

    class Django:
        model = Job
        auto_refresh = False

    def prepare(self, job: Job) -> dict[str, Any]:
        return {name: getattr(job, name) for name in self._doc_type.mapping}


def _terms(name: str, field: str | None = None) -> TermsFacet[Any]:
    return TermsFacet(field=field or name, size=SEARCHABLE.facet(name).size)


def _bands(field: str, starts: dict[str, int]) -> RangeFacet[Any]:
    ends = [*list(starts.values())[1:], None]
    return RangeFacet(field=field, ranges=[(name, (starts[name], end)) for name, end in zip(starts, ends, strict=True)])


class JobSearch(FacetedSearch[Any]):
    index = "plain-jobs"
    doc_types = [JobDocument]
    facets = {
        **{name: _terms(name) for name in ("city", "district", "education", "source")},
        "company": _terms("company", "company.raw"),
        "tag": _terms("tag", "tags.raw"),
        "skill": _terms("skill", "skills"),
        "pay": _bands("monthly_pay", PAY_BANDS),
        "experience": _bands("experience_min", EXPERIENCE_BANDS),
        "date": RangeFacet(field="published_at", ranges=[(f"{n}d", (f"now-{n}d/d", None)) for n in (1, 3, 7, 30)]),
    }

    def query(self, search: Any, query: str) -> Any:
        if not query:
            return search
        # A Chinese word is a phrase of pairs.
        phrases = re.sub(r'"?([^\x00-\x7f]+)"?', r'"\1"', query).replace(" OR ", " | ")
        searched = ["title^3", "company", "tags", "description"]
        return search.query("simple_query_string", query=phrases, fields=searched, default_operator="and")


def fill(url: str) -> int:
    """Index every distinct job, let the server finish merging, and return the size on disk."""
    client = connections.create_connection(hosts=[url], node_class=OpenSearchNode, request_timeout=3600)
    JobDocument._index.create()
    JobDocument().update(Job.objects.filter(duplicate_of=None).iterator())
    client.indices.refresh()
    client.indices.forcemerge()
    client.indices.flush()
    client.indices.refresh()
    return client.indices.stats(index="plain-jobs")["_all"]["primaries"]["store"]["size_in_bytes"]


def ask(parameters: dict[str, Any]) -> tuple[int, int, dict[str, int]]:
    order = {"date": ["-published_at"], "pay": ["-monthly_pay"]}.get(parameters.get("sort", ""), [])
    chosen = {name: values for name, values in parameters.items() if name in JobSearch.facets}
    start = 30 * (parameters.get("page", 1) - 1)
    search = JobSearch(parameters.get("q", ""), chosen, order)[start : start + 30]
    search._s = search._s.extra(track_total_hits=True).params(request_cache=False)
    if "pay_min" in parameters:
        search._s = search._s.filter(
            "range", monthly_pay={"gte": parameters["pay_min"], "lte": parameters.get("pay_max")}
        )
    response: Any = search.execute()
    return response.hits.total.value, len(list(response)), {city: n for city, n, _ in response.facets.city if n}
