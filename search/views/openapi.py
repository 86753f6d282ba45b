"""The API's OpenAPI description, made from the same declarations as the API itself."""

from collections.abc import Iterator
from typing import Any

from django.db import models

from records.kinds import Kind, all_kinds, get_kind
from records.rows import row_fields
from search.selection import MAX_PAGE, PAGE_SIZE
from search.views.api import CURSOR_SIZE

Schema = dict[str, Any]
STRING, INTEGER = {"type": "string"}, {"type": "integer"}
_SEARCH_ERRORS = {"400": "A parameter is wrong; `parameter` names it.", "503": "The search engine is down."}
_TYPES: dict[type, Schema] = {
    models.DateTimeField: {"type": "string", "format": "date-time"},
    models.IntegerField: INTEGER,
    models.FloatField: {"type": "number"},
}


def describe(*further: Schema) -> Schema:
    """`further` are parameters that every search takes beyond its kind's own."""
    paths = {}
    for kind in all_kinds():
        record = {"$ref": f"#/components/schemas/{kind.name}"}
        unmask = [parameter("unmasked", "Admins only: numbers in full.", {"type": "boolean"})] * kind.layout.private
        by_id = {"name": "id", "in": "path", "required": True, "schema": INTEGER}
        paths[f"/api/{kind.plural}"] = _get(
            f"search_{kind.plural}",
            f"Search {kind.plural}. Folded copies count once.",
            [*_parameters(kind), *_paging(kind), *unmask, *further],
            _answer(kind, record),
            _SEARCH_ERRORS,
        )
        paths[f"/api/{kind.plural}/{{id}}"] = _get(
            f"get_{kind.name}", f"One {kind.name}.", [by_id, *unmask], record, {"404": "No record has this id."}
        )
    paths["/api/reports/{name}"] = _get(
        "get_report",
        "The rows of a report, such as job_count, on any search of jobs.",
        [{"name": "name", "in": "path", "required": True, "schema": STRING}, *_parameters(get_kind("job")), *further],
        _list({"type": "object"}),
        _SEARCH_ERRORS | {"404": "No report has this name; `error` lists the names."},
    )
    return {
        "openapi": "3.1.0",
        "info": {"title": "Gleanery", "version": "1"},
        "paths": paths,
        "security": [{"token": []}],
        "components": {
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            "schemas": {kind.name: _record(kind) for kind in all_kinds()},
        },
    }


def parameter(name: str, description: object, schema: Schema) -> Schema:
    return {"name": name, "in": "query", "description": str(description), "schema": schema}


def _parameters(kind: Kind) -> Iterator[Schema]:
    searchable = kind.searchable
    yield parameter("q", 'Every word must match. Also: -word, a OR b, "a phrase", title:word.', STRING)
    for facet in searchable.facets:
        values = {**STRING, "enum": list(facet.labels)} if facet.labels else STRING
        yield parameter(facet.name, f"{facet.label}. Repeat it for any of several.", _list(values))
    yield parameter("with", "A value of a list that must be there, as in tag:Python. Each one must.", _list(STRING))
    for span in searchable.ranges:
        schema = {"type": "string", "format": "date"} if span.is_date else {"type": "number", "minimum": 0}
        for name, end in zip(span.parameters, ("from", "up to"), strict=True):
            yield parameter(name, f"{span.label}: {end} this, inclusive.", schema)
    if searchable.currency:
        yield parameter("currency", "The currency that pay is compared in. Default: the commonest.", STRING)
    if kind.closes:
        yield parameter("closed", "Closed records. Default: hide.", {"enum": ["hide", "include", "only"]})


def _paging(kind: Kind) -> Iterator[Schema]:
    yield parameter("sort", "The order. Default: the first.", {"enum": [sort.name for sort in kind.searchable.sorts]})
    yield parameter("page", f"{PAGE_SIZE} records a page.", {**INTEGER, "minimum": 1, "maximum": MAX_PAGE})
    reading = f"Read everything, {CURSOR_SIZE} at a time in order of arrival: 0, then the last answer's `cursor`."
    yield parameter("cursor", reading, STRING)


def _answer(kind: Kind, record: Schema) -> Schema:
    fields = {
        "total": INTEGER,
        "results": _list(record),
        "facets": {"type": "object", "additionalProperties": _list(_object({"value": STRING, "count": INTEGER}))},
        "cursor": STRING,
        "more": {"type": "boolean"},
    }
    if kind.searchable.currency:
        fields["currency"] = {"type": ["string", "null"]}
        fields["left_out"] = _object({"without_pay": INTEGER, "other_currency": INTEGER})
    return _object(fields, ["total", "results"])


def _record(kind: Kind) -> Schema:
    fields = {}
    for name in row_fields(kind):
        field: Any = kind.model._meta.get_field(name)
        schema = next((dict(schema) for base, schema in _TYPES.items() if isinstance(field, base)), dict(STRING))
        if isinstance(field, models.JSONField):
            schema = {"type": "array" if field.default is list else "object"}
        fields[name] = schema | {"type": [schema["type"], "null"]} if field.null else schema
    return _object(fields)


def _get(name: str, summary: str, parameters: list[Schema], answer: Schema, errors: dict[str, str]) -> Schema:
    error = _object({"error": STRING, "parameter": STRING}, ["error"])
    replies = {"200": ("The answer.", answer), "401": ("No valid token or sign-in.", error)}
    replies |= {status: (meaning, error) for status, meaning in errors.items()}
    responses = {
        status: {"description": meaning, "content": {"application/json": {"schema": schema}}}
        for status, (meaning, schema) in replies.items()
    }
    return {"get": {"operationId": name, "summary": summary, "parameters": parameters, "responses": responses}}


def _object(fields: Schema, required: list[str] | None = None) -> Schema:
    return {"type": "object", "properties": fields, "required": required or list(fields)}


def _list(items: Schema) -> Schema:
    return {"type": "array", "items": items}
