from django.urls import path

from jobs.market.views import MarketPage
from jobs.reports.views import ReportApi

urlpatterns = [
    *MarketPage.routes("jobs"),
    path("api/reports/<slug:name>", ReportApi.as_view(), {"plural": "jobs"}, name="report"),
]
