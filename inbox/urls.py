from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path
from django.views.i18n import set_language

from inbox.views import account, mail, marking, reading, saved
from search.views import converters  # noqa: F401

urlpatterns = [
    path("<kinds:plural>/", reading.InboxPage.as_view(), name="search"),
    path("<kinds:plural>/<int:id>/", reading.RecordPage.as_view(), name="record"),
    path("<kinds:plural>/download.<slug:ending>", reading.Download.as_view(), name="download"),
    path("api/<kinds:plural>", reading.SearchApi.as_view(), name="api"),
    path("api/openapi.json", reading.describe_api, name="openapi"),
    path("<kinds:plural>/<int:id>/mark/", marking.SetMark.as_view(), name="mark"),
    path("<kinds:plural>/read/", marking.MarkAllRead.as_view(), name="mark-all-read"),
    path("<kinds:plural>/lists/", marking.Lists.as_view(), name="lists"),
    path("<kinds:plural>/save/", saved.SaveSearch.as_view(), name="save-search"),
    path("saved/<int:id>/", saved.edit, name="saved-search"),
    path("saved/<int:id>/delete/", saved.delete, name="delete-search"),
    path("saved/<int:id>/renew/", saved.renew_feed, name="renew-feed"),
    path("feeds/<slug:key>.atom", saved.feed, name="feed"),
    path("login/", LoginView.as_view(template_name="account/login.html"), name="login"),
    path("logout/", login_not_required(LogoutView.as_view()), name="logout"),
    path("language/", login_not_required(set_language), name="set_language"),
    path("account/", account.account, name="account"),
    path("account/address/<token>/", account.confirm_address, name="confirm-address"),
    path("account/password/", account.ChangePassword.as_view(), name="password"),
    path("account/mail/", mail.mail_server, name="mail-server"),
    path("account/tokens/<int:id>/revoke/", account.revoke_token, name="revoke-token"),
]
