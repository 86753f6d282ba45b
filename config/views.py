from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required, permission_required
from django.contrib.auth.views import redirect_to_login
from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from config import first_account
from config.demo import running
from crawler.models import Site
from records.kinds import all_kinds


@login_not_required
def home(request: HttpRequest) -> HttpResponse:
    """The first kind that has records or, with none, the next step."""
    may_read = settings.PUBLIC or request.user.is_authenticated
    for kind in all_kinds() if may_read else ():
        if kind.model.objects.exists():
            return redirect("search", kind.plural)
    if first_account.is_needed():
        return render(request, "first_account.html")
    if not may_read:
        return redirect_to_login(request.path)
    return render(request, "home.html", {"has_sites": Site.objects.exists()})


@require_POST
@permission_required(["crawler.add_site", "crawler.delete_site"], raise_exception=True)
def demo(request: HttpRequest) -> HttpResponse:
    if "remove" in request.POST:
        running.remove_demo()
    else:
        for run in running.run_demo():
            if run.problem:
                messages.error(request, f"{run.site}: {run.problem}")
    return redirect("home")


@login_not_required
@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        Site.objects.exists()
    except Error:
        return HttpResponse("the database is not ready\n", "text/plain", status=503)
    return HttpResponse("ok\n", "text/plain")
