"""Setting up the mailbox that digests and alerts are sent from."""

from django.contrib import messages
from django.contrib.auth.decorators import permission_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from inbox.forms import MailServerForm
from inbox.views.saved import way_back
from records.models.mail import MailServer


@permission_required("records.change_mailserver", raise_exception=True)
def mail_server(request: HttpRequest) -> HttpResponse:
    if "remove" in request.POST:
        MailServer.objects.all().delete()
        return redirect("mail-server")
    stored = MailServer.objects.first()
    initial = None if stored else {"address": getattr(request.user, "email", "")}
    form = MailServerForm(request.POST or None, instance=stored, initial=initial)
    if form.is_valid() and form.send_test():
        messages.success(request, _("Saved. A test message went to %(address)s.") % {"address": form.save().address})
        return way_back(request) or redirect("mail-server")
    return render(request, "account/mail.html", {"form": form, "is_set": stored is not None})
