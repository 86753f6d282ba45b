from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _

from inbox.views.reading import Personal
from jobs.market.currency import settle
from jobs.reports.computing import REPORTS
from search.views.api import as_json


class ReportApi(Personal):
    for_programs = True

    def get(self, request: HttpRequest, name: str) -> HttpResponse:
        if name not in REPORTS:
            return as_json({"error": _("Choose from: %(values)s.") % {"values": ", ".join(REPORTS)}}, 404)
        selection = settle(self.select(self.address)).selection
        reply = as_json(REPORTS[name].rows(selection, timezone.localdate()))
        if REPORTS[name].has_pay and selection.currency:
            reply["X-Currency"] = selection.currency
        return reply
