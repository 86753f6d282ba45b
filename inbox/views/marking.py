"""What a reader does to an inbox: marks, "mark all as read", and the standing lists."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _

from inbox.forms import ListsForm
from inbox.lists import list_names
from inbox.marking import FLAGS, mark_all_read, marks_of, set_marks
from inbox.views.reading import Personal
from search import finding
from search.errors import BadParameter


class Change(Personal):
    readable = False
    usual_shelf = "inbox"

    def back(self) -> HttpResponse:
        """To the search that this request's own query string describes."""
        return redirect(f"/{self.kind.plural}/{self.address}")


class SetMark(Change):
    def post(self, request: HttpRequest, id: int) -> HttpResponse:
        record, inbox = get_object_or_404(self.kind.model.objects.only("group"), id=id), self.shelves.inbox
        flags = {flag: request.POST[flag] == "on" for flag in FLAGS if flag in request.POST}
        set_marks(inbox, [record.group], **flags)
        if "X-Fragment" in request.headers:
            marks = marks_of(inbox, [record.group])[record.group]
            return render(request, "inbox/marks.html", {"kind": self.kind, "record": record, "marks": marks})
        came_from = request.POST.get("next") or request.headers.get("Referer", "")
        if url_has_allowed_host_and_scheme(came_from, request.get_host()):
            return HttpResponseRedirect(f"{came_from}#group-{record.group}")
        return self.back()


class MarkAllRead(Change):
    def post(self, request: HttpRequest) -> HttpResponse:
        through = request.POST.get("through", "")
        if not (through.isdecimal() and len(through) < 16):
            raise BadParameter("through", _("Give a number, 0 or more."))
        newest = min(int(through), finding.newest_group(self.kind))
        number = mark_all_read(self.shelves, self.select(self.address), newest)
        messages.success(request, _("Marked as read: %(number)s.") % {"number": f"{number:,}"})
        return self.back()


class Lists(Change):
    def get(self, request: HttpRequest) -> HttpResponse:
        return self._page(ListsForm(instance=self.shelves.inbox))

    def post(self, request: HttpRequest) -> HttpResponse:
        inbox, given = self.shelves.inbox, request.POST.dict()
        if "exclude" in given:
            word = given["exclude"]
            given = {name: getattr(inbox, name) for name in list_names(self.kind)}
            given["unwanted_words"] += f"\n{word}"
        form = ListsForm(given, instance=inbox)
        if not form.is_valid():
            return self._page(form)
        form.store()
        messages.success(request, _("Your lists are saved."))
        return self.back()

    def _page(self, form: ListsForm) -> HttpResponse:
        context = {"form": form, "kind": self.kind, "address": self.address}
        return render(self.request, "inbox/lists.html", context)
