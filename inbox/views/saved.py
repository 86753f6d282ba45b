"""Saved searches, and their feeds."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.feedgenerator import Atom1Feed
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from inbox import addresses, digests
from inbox.forms import SavedSearchForm
from inbox.models import SavedSearch
from inbox.models.searches import new_feed_key
from inbox.shelves import Shelves
from inbox.views.marking import Change
from records import notify
from search import finding
from search.errors import Unavailable
from search.views.items import items_of, printable

MOST_SAVED = 50
FEED_LENGTH = 100


class SaveSearch(Change):
    def post(self, request: HttpRequest) -> HttpResponse:
        address, searches = self.address.without("page", "show", "at"), self.shelves.inbox.searches
        self.select(address)
        if search := searches.filter(params=address.query).first():
            return redirect("saved-search", search.id)
        if searches.count() >= MOST_SAVED:
            messages.error(request, _("You can save %(most)d searches. Delete one first.") % {"most": MOST_SAVED})
            return self.back()
        name = printable(request.POST.get("name", ""))[:100] or _("Everything")
        search = searches.create(name=name, params=address.query, language=translation.get_language())
        messages.success(request, _("The search is saved. It can also send you what is new."))
        return redirect("saved-search", search.id)


def edit(request: HttpRequest, id: int) -> HttpResponse:
    search = _own(request, id)
    form = SavedSearchForm(request.POST or None, instance=search)
    if form.is_valid():
        try:
            _store(form)
        except Unavailable:
            form.add_error(None, _("Search is unavailable"))
        else:
            messages.success(request, _saved(search))
            if form.cleaned_data["email"]:
                addresses.change(request, form.cleaned_data["email"])
            return redirect(search.path())
    context = {
        "search": search,
        "form": form,
        "feed_url": request.build_absolute_uri(reverse("feed", args=[search.feed_key])),
        "can_send_email": notify.can_send_email(),
        "stuck": search.deliveries.exclude(error="").first(),
    }
    return render(request, "inbox/saved.html", context)


@require_POST
def delete(request: HttpRequest, id: int) -> HttpResponse:
    search = _own(request, id)
    search.delete()
    messages.success(request, _("The saved search is deleted."))
    return redirect(search.path())


@require_POST
def renew_feed(request: HttpRequest, id: int) -> HttpResponse:
    SavedSearch.objects.filter(id=_own(request, id).id).update(feed_key=new_feed_key())
    messages.success(request, _("The feed has a new address, and the old one no longer works."))
    return redirect("saved-search", id)


@login_not_required
@require_safe
def feed(request: HttpRequest, key: str) -> HttpResponse:
    """The key in the address stands in for a sign-in, which feed readers cannot do."""
    search = get_object_or_404(SavedSearch, feed_key=key, inbox__user__is_active=True)
    shelves = Shelves(search.inbox)
    selection = shelves.select({**dict(QueryDict(search.params).lists()), "sort": "added"}, "inbox")
    try:
        records = finding.search(selection, FEED_LENGTH, facets=False).records
    except Unavailable:
        return render(request, "search/unavailable.html", status=503)
    atom = Atom1Feed(
        title=printable(search.name),
        link=settings.SITE_URL + search.path(),
        description="",
        author_name="Gleanery",
        language=search.language,
        feed_url=request.build_absolute_uri(),
    )
    with translation.override(search.language):
        for item in items_of(shelves.kind, records, selection.parsed):
            atom.add_item(
                title=printable(item.record.title),
                link=item.link,
                description=printable(render_to_string("inbox/entry.html", {"item": item})),
                # The group's, so that a repost is no new entry.
                unique_id=f"urn:gleanery:{shelves.kind.name}:{item.record.group}",
                pubdate=item.record.published_at or item.record.added_at,
                updateddate=item.record.added_at,
            )
    return HttpResponse(atom.writeString("utf-8"), atom.content_type, headers={"Cache-Control": "private"})


def way_back(request: HttpRequest) -> HttpResponse | None:
    """To the saved search from which an admin went to set up a destination."""
    id = request.GET.get("saved", "")
    return redirect("saved-search", id) if id.isascii() and id.isdecimal() else None


def _saved(search: SavedSearch) -> str:
    if search.next_digest_at is None:
        return _("The search is saved. It sends no digest.")
    when = f"{timezone.localtime(search.next_digest_at):%Y-%m-%d %H:%M}"
    return _("The search is saved. From %(when)s, you get a digest whenever it has found something new.") % {
        "when": when
    }


def _own(request: HttpRequest, id: int) -> SavedSearch:
    return get_object_or_404(SavedSearch.objects.select_related("inbox__user"), id=id, inbox__user=request.user)


def _store(form: SavedSearchForm) -> None:
    search: Any = form.instance
    search.language = translation.get_language()
    if "frequency" in form.changed_data:
        digests.schedule(search)
    with transaction.atomic():
        form.save()
