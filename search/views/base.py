"""What every view of a search shares: its kind, its parameters, and what to say when it cannot answer."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views import View

from records.kinds import Kind, get_kind
from search.errors import BadParameter, Unavailable
from search.selection import Selection, parameter_names, select
from search.views.address import Address


class KindView(View):
    """A view of one kind's records. Its route gives `plural`."""

    kind: Kind
    # As the decorators in `search.views.access` have it.
    readable = True
    for_programs = False

    @classmethod
    def as_view(cls, **options: Any) -> Any:
        view: Any = super().as_view(**options)
        view.readable, view.for_programs = cls.readable, cls.for_programs
        return view

    def dispatch(self, request: HttpRequest, plural: str, **kwargs: Any) -> HttpResponseBase:
        self.kind = get_kind(plural)
        try:
            return super().dispatch(request, **kwargs)
        except BadParameter as error:
            if self.for_programs:
                return JsonResponse({"error": str(error), "parameter": error.name}, status=400)
            context = {"error": error, "rest": f"/{plural}/{self.address.without(error.name)}"}
            return render(request, "search/mistake.html", context, status=400)
        except Unavailable:
            if self.for_programs:
                return JsonResponse({"error": _("Search is unavailable")}, status=503, headers={"Retry-After": "30"})
            return render(request, "search/unavailable.html", status=503)

    def parameter_names(self) -> list[str]:
        return parameter_names(self.kind)

    @property
    def address(self) -> Address:
        return Address.of(self.request.GET, self.parameter_names())

    def select(self, address: Address) -> Selection:
        return select(self.kind, address.lists())

    @property
    def may_unmask(self) -> bool:
        user: Any = self.request.user
        meta = self.kind.model._meta
        return self.kind.layout.private and user.is_staff and user.has_perm(f"{meta.app_label}.view_{meta.model_name}")

    @property
    def masked(self) -> bool:
        if not self.kind.layout.private or self.request.GET.get("unmasked") not in ("1", "true"):
            return True
        if self.may_unmask:
            return False
        if self.for_programs:
            raise BadParameter("unmasked", _("Only an admin may see the numbers in full."))
        raise PermissionDenied
