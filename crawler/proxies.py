"""The pool of proxies: adding to it, keeping its score, and checking the benched ones."""

import re
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from urllib.parse import unquote

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from crawler.faults import Fault
from crawler.fetch.client import HEADERS
from crawler.fetch.messages import Request
from crawler.fetch.rotation import FAILURES_TO_BENCH, Member, Rotation, Use
from crawler.fetch.transport import Transport
from crawler.models import Proxy
from crawler.recipe.schema import Recipe
from records.errors import UserError

BENCH_TIME = timedelta(minutes=5)
MAX_BYTES = 2**20
_SCHEME = r"(?:(?P<scheme>https?|socks5)h?://)?"
_ADDRESS = r"(?P<host>[\w.-]{1,255}|\[[\da-f:]{2,45}\]):(?P<port>\d{1,5})"
_ACCOUNT = r"(?P<username>[^:/]{1,255}):(?!//)(?P<password>.{0,255})"
# The second is how many sellers write their lists.
_LINES = [
    re.compile(form, re.IGNORECASE)
    for form in (f"{_SCHEME}(?:{_ACCOUNT}@)?{_ADDRESS}/?", f"{_SCHEME}{_ADDRESS}:{_ACCOUNT}")
]


def add_proxies(text: str, check_url: str = "") -> int:
    """One a line. Returns how many were new. A bad line adds none, and is not quoted: it may hold a password."""
    if len(text.encode()) > MAX_BYTES:
        raise UserError(_("A list of proxies can be 1 MB at most."))
    lines = enumerate(map(str.strip, text.splitlines()), 1)
    listed = (_proxy_on(line, number, check_url) for number, line in lines if line and not line.startswith("#"))
    distinct = {(proxy.scheme, proxy.host, proxy.port, proxy.username): proxy for proxy in listed}
    with transaction.atomic():
        before = Proxy.objects.count()
        Proxy.objects.bulk_create(
            distinct.values(),
            batch_size=1000,
            update_conflicts=True,
            unique_fields=["scheme", "host", "port", "username"],
            update_fields=["password", "benched_at", "failures_in_a_row", *(["check_url"] if check_url else [])],
        )
        return Proxy.objects.count() - before


def _proxy_on(line: str, number: int, check_url: str) -> Proxy:
    match = _LINES[0].fullmatch(line) or _LINES[1].fullmatch(line)
    if not match or not 0 < int(match["port"]) < 65536 or "\0" in unquote(line):
        problem = _("Line %(number)s is not a proxy such as socks5://user:password@host:1080.")
        raise UserError(problem % {"number": number})
    return Proxy(
        scheme=(match["scheme"] or "http").lower(),
        host=match["host"].lower(),
        port=int(match["port"]),
        username=unquote(match["username"] or ""),
        password=unquote(match["password"] or ""),
        check_url=check_url,
    )


def rotation_for(recipe: Recipe) -> Rotation | None:
    return Rotation(_members()) if recipe.proxy else None


def keep_score(rotation: Rotation) -> None:
    """Store what the rotation has seen, and let it know of the proxies that came or went meanwhile."""
    uses: dict[int, list[Use]] = defaultdict(list)
    for use in rotation.take_uses():
        uses[use.member.id].append(use)
    for id_, own in sorted(uses.items()):
        times = [use.seconds for use in own if use.seconds is not None]
        in_a_row = own[0].member.failures_in_a_row
        Proxy.objects.filter(id=id_).update(
            successes=F("successes") + len(times),
            failures=F("failures") + len(own) - len(times),
            seconds=F("seconds") + sum(times),
            failures_in_a_row=in_a_row,
            benched_at=timezone.now() if in_a_row >= FAILURES_TO_BENCH else None,
        )
    known = {member.id: member for member in rotation.members}
    rotation.members = [known.get(member.id, member) for member in _members()]


def _members() -> list[Member]:
    # With no address to check it against, a proxy's next request is its check.
    Proxy.objects.filter(check_url="", benched_at__lt=timezone.now() - BENCH_TIME).update(
        benched_at=None, failures_in_a_row=FAILURES_TO_BENCH - 1
    )
    fit = Proxy.objects.filter(enabled=True, benched_at=None).order_by("id")
    return [Member(proxy.id, proxy.url, proxy.failures_in_a_row) for proxy in fit]


def check_benched() -> None:
    benched = list(Proxy.objects.filter(enabled=True).exclude(benched_at=None).exclude(check_url=""))
    with ThreadPoolExecutor(32) as threads:
        back = [proxy.id for proxy, works in zip(benched, threads.map(_works, benched), strict=True) if works]
    Proxy.objects.filter(id__in=back).update(benched_at=None, failures_in_a_row=0)


def _works(proxy: Proxy) -> bool:
    transport = Transport()
    try:
        return transport.send(Request(proxy.check_url), HEADERS, proxy.url, seconds=10).status < 400
    except Fault:
        return False
    finally:
        transport.close()
