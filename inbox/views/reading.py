"""The search views, as a signed-in reader gets them: narrowed by marks and standing lists."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils import timezone
from django.utils.translation import gettext as _

from inbox import lists
from inbox.marking import marks_of, note_visit, set_marks
from inbox.models import SavedSearch
from inbox.shelves import KEPT, SHELVES, Shelves, inbox_of
from search import finding
from search.errors import BadParameter
from search.selection import Selection
from search.views import api, openapi, pages
from search.views.access import for_programs, readable
from search.views.address import Address
from search.views.base import KindView
from search.views.items import Item

# Each unread count has to pass over every read mark. Past this many, the page comes first and its script asks for them.
MANY_MARKS = 2_000
# Likewise past this many records times saved searches, each of which has a count: about 50 ms.
MUCH_TO_COUNT = 3_000_000


class Personal(KindView):
    # Programs and downloads get every record unless they ask otherwise, so that no figure is cut by a forgotten list.
    usual_shelf = "all"

    @cached_property
    def shelves(self) -> Shelves:
        return Shelves(inbox_of(self.request.user, self.kind))

    def parameter_names(self) -> list[str]:
        return [*super().parameter_names(), "show", "at"]

    def select(self, address: Address) -> Selection:
        show = address.get("show", self.usual_shelf if self.request.user.is_authenticated else "all")
        if show == "all":
            return super().select(address)
        if not self.request.user.is_authenticated:
            raise BadParameter("show", _("Sign in to use an inbox."))
        return self.shelves.select(address.lists(), show, _moment(address.get("at")))


class SearchApi(Personal, api.SearchApi):
    pass


class Download(Personal, pages.Download):
    pass


class InboxPage(Personal, pages.SearchPage):
    usual_shelf = "inbox"

    def get(self, request: HttpRequest) -> HttpResponse:
        if request.user.is_authenticated:
            self.template_name = "inbox/page.html"
            # Taken before the search, so that "mark all as read" can never cover more than the search saw.
            self.newest = finding.newest_group(self.kind)
            note_visit(self.shelves.inbox, self.newest)
        return super().get(request)

    @property
    def first_page(self) -> Address:
        return super().first_page.without("at")

    @property
    def paging_address(self) -> Address:
        if not self.request.user.is_authenticated or self.address.get("at"):
            return self.address
        return self.address.having(at=int(timezone.now().timestamp() * 1000))

    def looser(self, selection: Selection) -> Iterator[tuple[str, Address]]:
        yield from super().looser(selection)
        show = self.address.get("show", self.usual_shelf)
        if self.request.user.is_authenticated and show != "all":
            if show == "inbox":
                yield _("Include what you hid"), self.first_page.having(show="all")
            else:
                yield _("Look in the whole inbox"), self.first_page.without("show")

    def context(self, selection: Selection, results: finding.Results) -> dict[str, Any]:
        context = super().context(selection, results)
        if not self.request.user.is_authenticated:
            return context
        inbox, address, show = self.shelves.inbox, self.first_page, self.address.get("show", self.usual_shelf)
        marks = marks_of(inbox, results.groups)
        for item in context["items"]:
            item.marks = marks[item.record.group]
        has_lists, saved = lists.has_lists(inbox, self.kind), list(self._saved())
        return context | {
            "personal": True,
            "show": show,
            "usual_closed": "include" if show in KEPT else "hide",
            "nothing": {"unread": _("You have read everything here"), "new": _("Nothing new here")}.get(show),
            "tabs": list(self._tabs(show)),
            "counts_later": self.counts_later,
            "newest": self.newest,
            "download": address.having(show=show),
            "filtered": self._count("filtered") if has_lists and show in ("inbox", "unread", "new") else 0,
            "filtered_address": address.having(show="filtered"),
            "saved": saved,
            "current_search": next((one["search"] for one in saved if one["current"]), None),
            "suggested_name": " ".join([selection.q, *(chip.value for chip in context["chips"])]).strip()[:100],
        }

    @cached_property
    def counts_later(self) -> bool:
        return "X-Counts" not in self.request.headers and (
            len(self.searches) * self.newest > MUCH_TO_COUNT or self.shelves.marks.values("group")[MANY_MARKS:].exists()
        )

    @cached_property
    def searches(self) -> list[SavedSearch]:
        return list(self.shelves.inbox.searches.all())

    def _count(self, show: str) -> int:
        return finding.count(self.select(self.first_page.having(show=show)))

    def _tabs(self, show: str) -> Iterator[dict[str, Any]]:
        for name, label in SHELVES.items():
            if name == show or (name not in ("filtered", "all") and (name != "applied" or self.kind.closes)):
                yield {
                    "name": name,
                    "label": label,
                    "address": self.first_page.having(show="" if name == self.usual_shelf else name),
                    "count": self._count(name) if name == "new" or (name == "unread" and not self.counts_later) else 0,
                }

    def _saved(self) -> Iterator[dict[str, Any]]:
        here = self.first_page.without("show").query
        for search in self.searches:
            unread = 0
            if not self.counts_later:
                with suppress(BadParameter):
                    unread = finding.count(self.shelves.select(QueryDict(search.params), "unread"))
            address = Address.of(search.params, self.parameter_names()).having(show="unread" if unread else "")
            yield {"search": search, "unread": unread, "address": address, "current": search.params == here}


class RecordPage(Personal, pages.RecordPage):
    def context(self, item: Item) -> dict[str, Any]:
        if not self.request.user.is_authenticated:
            return super().context(item)
        inbox, group = self.shelves.inbox, item.record.group
        # Not when a browser merely fetches ahead, nor on the way back from "mark as unread".
        is_opened = "Sec-Purpose" not in self.request.headers and "marked" not in self.request.GET
        if is_opened and not marks_of(inbox, [group])[group].read:
            set_marks(inbox, [group], read=True)
        item.marks = marks_of(inbox, [group])[group]
        return super().context(item) | {"personal": True, "return_to": f"{item.path}?marked"}


@readable
@for_programs
def describe_api(request: HttpRequest) -> HttpResponse:
    meaning = "A part of your own inbox. Default: all, which takes no account of marks or standing lists."
    return api.as_json(openapi.describe(openapi.parameter("show", meaning, {"enum": list(SHELVES)})))


def _moment(milliseconds: str) -> datetime | None:
    if milliseconds and not (milliseconds.isdecimal() and len(milliseconds) <= 13):
        raise BadParameter("at", _("Give a time in milliseconds since 1970."))
    return datetime.fromtimestamp(int(milliseconds) / 1000, UTC) if milliseconds else None
