"""The routes that are the same for everybody. Those that take a reader's marks into account are in `inbox.urls`."""

from django.urls import path

from search.views import api, converters  # noqa: F401

urlpatterns = [
    path("api/<kinds:plural>/<int:id>", api.RecordApi.as_view(), name="api-record"),
    path("api/<kinds:plural>/suggestions", api.Suggestions.as_view(), name="suggestions"),
]
