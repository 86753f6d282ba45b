"""The search page, a record's page, and the download of a search."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import NoReverseMatch, reverse
from django.utils import timezone
from django.utils.http import content_disposition_header

from crawler.archive import copy_of
from records.errors import UserError
from records.tables import exporting
from search import finding
from search.errors import BadParameter
from search.query import Query
from search.selection import PAGE_SIZE, Selection
from search.views.address import Address
from search.views.base import KindView
from search.views.filters import bare_words, filter_context, looser
from search.views.items import Item, items_of, template_of, web_address

COPIES_SHOWN = 50


class SearchPage(KindView):
    template_name = "search/page.html"

    def get(self, request: HttpRequest) -> HttpResponse:
        selection = self.select(self.address)
        results = finding.search(selection)
        pages = Paginator(range(results.total), PAGE_SIZE)
        if selection.page > pages.num_pages:
            return redirect(f"{request.path}{self.address.having(page=pages.num_pages)}")
        return render(request, self.template_name, self.context(selection, results))

    def context(self, selection: Selection, results: finding.Results) -> dict[str, Any]:
        address = self.first_page
        return filter_context(address, selection, results) | {
            "heading": self.kind.model._meta.verbose_name_plural,
            "results": results,
            "items": items_of(self.kind, results.records, selection.parsed),
            "pager": _pager(self.paging_address, selection.page, results.total),
            "loosened": [] if results.total else self._loosened(selection),
            "is_bare": not results.total and not self.kind.model.objects.exists(),
            "download": address,
            "formats": exporting.available_formats(),
            "may_unmask": self.may_unmask,
            "dashboard": _url_if_any(f"{self.kind.plural}-dashboard"),
        }

    @property
    def first_page(self) -> Address:
        """Where links that change the search start from."""
        return self.address.without("page")

    @property
    def paging_address(self) -> Address:
        return self.address

    def looser(self, selection: Selection) -> Iterator[tuple[str, Address]]:
        return looser(self.first_page, selection)

    def _loosened(self, selection: Selection) -> list[tuple[int, str, Address]]:
        for ways in (self.looser(selection), bare_words(selection)):
            counted = [(finding.count(self.select(address)), label, address) for label, address in ways]
            if found := [way for way in counted if way[0]]:
                return sorted(found, key=lambda way: way[0])
        return []


class RecordPage(KindView):
    def get(self, request: HttpRequest, id: int) -> HttpResponse:
        record = get_object_or_404(self.kind.model, id=id)
        (item,) = items_of(self.kind, [record], Query(), masked=self.masked)
        return HttpResponse(template_of(self.kind, "record").render(self.context(item), request))

    def context(self, item: Item) -> dict[str, Any]:
        record, meta, user = item.record, self.kind.model._meta, self.request.user
        copies = self.kind.model.objects.filter(group=record.group).exclude(id=record.id).order_by("id")
        admin = f"admin:{meta.app_label}_{meta.model_name}_change"
        return {
            "kind": self.kind,
            "heading": meta.verbose_name_plural,
            "item": item,
            "record": record,
            "copies": [(copy, web_address(copy)) for copy in copies[:COPIES_SHOWN]],
            "copy_count": copies.count(),
            # Not left to the template, where a field named "items" would stand in for the method.
            "extra": record.extra.items(),
            "masked": self.masked,
            "may_unmask": self.may_unmask,
            "admin_url": user.is_staff and _url_if_any(admin, record.id),
            "has_archive": user.is_staff and user.has_perm("crawler.view_site") and copy_of(self.kind.name, record.id),
            "back": self._search_left(),
        }

    def _search_left(self) -> str:
        """The search that led here, with its filters, or else the bare one."""
        path, referrer = f"/{self.kind.plural}/", self.request.headers.get("Referer", "")
        return referrer if referrer.startswith(self.request.build_absolute_uri(path) + "?") else path


class Download(KindView):
    def get(self, request: HttpRequest, ending: str) -> HttpResponseBase:
        masked = self.masked
        groups = finding.matching_groups(self.select(self.address))
        try:
            chunks = exporting.stream(self.kind, ending, groups, masked=masked)
        except UserError as error:
            raise BadParameter("format", str(error)) from error
        name = f"{self.kind.plural}-{timezone.localdate()}.{ending}"
        return StreamingHttpResponse(
            chunks,
            content_type=exporting.FORMATS[ending].content_type,
            headers={"Content-Disposition": content_disposition_header(True, name)},
        )


def _pager(address: Address, page: int, total: int) -> dict[str, Any] | None:
    pages = Paginator(range(total), PAGE_SIZE)
    if pages.num_pages == 1:
        return None
    numbers = pages.get_elided_page_range(page, on_each_side=1, on_ends=1)
    return {
        "previous": page > 1 and address.having(page=page - 1),
        "next": page < pages.num_pages and address.having(page=page + 1),
        "numbers": [(number, isinstance(number, int) and address.having(page=number)) for number in numbers],
    }


def _url_if_any(name: str, *args: Any) -> str | None:
    with suppress(NoReverseMatch):
        return reverse(name, args=args)
    return None
