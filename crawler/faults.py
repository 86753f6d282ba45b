"""Why a page or a site could not be read."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from records.errors import UserError


class Reason(models.TextChoices):
    UNREACHABLE = "unreachable", _("No connection could be made")
    CERTIFICATE = "certificate", _("The secure connection failed")
    TIMEOUT = "timeout", _("The reply took too long")
    CUT = "cut", _("The reply was cut short")
    SERVER_ERROR = "server_error", _("The server answered with an error")
    ROBOTS_DOWN = "robots_down", _("robots.txt could not be read, so nothing may be fetched")
    NO_PROXY = "no_proxy", _("No proxy is working, and this site is never fetched without one")

    THROTTLED = "throttled", _("The site says that there are too many requests")
    RESTING = "resting", _("The site asked the crawler to stay away until")
    REFUSED = "refused", _("The site refused the crawler")
    CAPTCHA = "captcha", _("The site shows a captcha or a warning against robots")
    SIGN_IN = "sign_in", _("The site asks for a sign-in")
    SIGN_IN_FAILED = "sign_in_failed", _("Signing in failed")
    ROBOTS = "robots", _("robots.txt forbids it")

    GONE = "gone", _("The page does not exist")
    STATUS = "status", _("The server did not accept the request")
    TOO_LARGE = "too_large", _("The page is over 20 MB, or has too many elements")
    REDIRECTS = "redirects", _("The page redirects without end")
    OFF_SITE = "off_site", _("It leads to a host that the recipe's hosts do not list")
    PRIVATE = "private", _("A public site may not lead to a private address")
    NO_BROWSER = "no_browser", _("This site needs a browser, and none could be started")
    BROWSER = "browser", _("The browser could not show the page")
    NO_ROWS = "no_rows", _("Nothing on the first page matches")
    NO_LIST = "no_list", _("The start page is no feed or sitemap with entries, and the recipe has no list.item")
    NO_LINK = "no_link", _("The row gives no link")
    NO_TITLE = "no_title", _("No title was found")
    NO_FIELDS = "no_fields", _("The page no longer holds the record")
    FIELD_LOST = "field_lost", _("A field that used to be filled is now empty")
    SELECTOR = "selector", _("A selector does not suit this reply")
    SLOW = "slow", _("A selector or pattern takes too long")
    RECIPE = "recipe", _("The recipe is not valid")
    ERROR = "error", _("An unexpected error occurred")

    UNWANTED = "unwanted", _("The require or exclude words rule it out")
    BUDGET = "budget", _("The run reached its budget")


# Worth another try within the run.
PASSING = {Reason.UNREACHABLE, Reason.TIMEOUT, Reason.CUT, Reason.SERVER_ERROR, Reason.THROTTLED, Reason.BROWSER}
# The site is there, and turns the crawler away.
WALLS = {Reason.REFUSED, Reason.CAPTCHA, Reason.SIGN_IN, Reason.THROTTLED}
BLOCKED = WALLS | {Reason.RESTING, Reason.SIGN_IN_FAILED, Reason.ROBOTS}
DOWN = (PASSING - BLOCKED) | {Reason.CERTIFICATE, Reason.ROBOTS_DOWN, Reason.NO_PROXY}
# No other page of the run would fare better.
FATAL = {Reason.NO_PROXY, Reason.RESTING, Reason.SIGN_IN_FAILED, Reason.NO_BROWSER, Reason.SLOW}


def describe(reason: str, detail: str = "") -> str:
    return f"{Reason(reason).label}: {detail}" if detail else str(Reason(reason).label)


class Fault(UserError):
    """`detail` is in no language (an address, a status, a selector), and never holds a secret."""

    def __init__(self, reason: Reason, detail: str = "") -> None:
        super().__init__(reason, detail)
        self.reason, self.detail = reason, detail.replace("\0", "")[:1000]

    def __str__(self) -> str:
        return describe(self.reason, self.detail)
