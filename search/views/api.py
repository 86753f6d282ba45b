"""The JSON API."""

from typing import Any

import orjson
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from records.rows import row_of
from search import finding
from search.errors import BadParameter
from search.query import MAX_LENGTH
from search.selection import Selection
from search.suggesting import suggest
from search.views.base import KindView

CURSOR_SIZE = 500


def as_json(data: Any, status: int = 200) -> HttpResponse:
    return HttpResponse(orjson.dumps(data), content_type="application/json", status=status)


class SearchApi(KindView):
    for_programs = True

    def get(self, request: HttpRequest) -> HttpResponse:
        selection, masked = self.select(self.address), self.masked
        if "cursor" in request.GET:
            return as_json(self._stretch(selection, request.GET["cursor"] or "0", masked))
        results = finding.search(selection)
        answer = {
            "total": results.total,
            "results": [row_of(record, masked=masked) for record in results.records],
            "facets": {
                name: [{"value": count.value, "count": count.count} for count in counts]
                for name, counts in results.facets.items()
            },
        }
        if self.kind.searchable.currency:
            answer["currency"] = results.currency
            answer["left_out"] = {"without_pay": results.without_pay, "other_currency": results.other_currency}
        return as_json(answer)

    def _stretch(self, selection: Selection, cursor: str, masked: bool) -> dict[str, Any]:
        if not (cursor.isdecimal() and len(cursor) < 16):
            raise BadParameter("cursor", _("Give 0 to start, then the cursor of the last answer."))
        groups = finding.groups_after(selection, int(cursor), CURSOR_SIZE + 1)
        more, groups = len(groups) > CURSOR_SIZE, groups[:CURSOR_SIZE]
        return {
            "total": finding.count(selection),
            "results": [row_of(record, masked=masked) for record in finding.shown_records(self.kind, groups)],
            "cursor": str(groups[-1]) if groups else cursor,
            "more": more,
        }


class RecordApi(KindView):
    for_programs = True

    def get(self, request: HttpRequest, id: int) -> HttpResponse:
        record = self.kind.model.objects.filter(id=id).first()
        if record is None:
            return as_json({"error": _("There is no record with this id.")}, 404)
        return as_json(row_of(record, masked=self.masked))


class Suggestions(KindView):
    """Whole searches that finish the word being typed."""

    for_programs = True

    def get(self, request: HttpRequest) -> HttpResponse:
        typed = request.GET.get("q", "")[:MAX_LENGTH].replace("\u3000", " ")
        head, space, word = typed.rpartition(" ")
        sign = "-" if word.startswith("-") else ""
        prefix, colon, start = word.removeprefix("-").replace("：", ":").rpartition(":")
        texts = {text.suggests: text for text in self.kind.searchable.texts}
        found = [
            f"{head}{space}{sign}{prefix}{colon}{_as_term(hint.text)}"
            for hint in (suggest(self.kind, start) if start else [])
            if not prefix or prefix.lower() in texts[hint.facet].prefixes
        ]
        return as_json({"suggestions": list(dict.fromkeys(found))})


def _as_term(text: str) -> str:
    return text if text.isalnum() else '"{}"'.format(text.replace('"', " "))
