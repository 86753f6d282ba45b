from django.urls import path

from jobs.reports.views import ReportApi

urlpatterns = [
    path("api/reports/<slug:name>", ReportApi.as_view(), {"plural": "jobs"}, name="report"),
]
