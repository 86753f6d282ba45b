"""Signs in through a site's form with the user's own account, and again when the session expires."""

import threading
from urllib.parse import urlencode

from crawler.extract.blocks import wall_on
from crawler.extract.document import Document, parse
from crawler.faults import PASSING, Fault, Reason
from crawler.fetch.client import Client
from crawler.fetch.messages import Request
from crawler.recipe.schema import Login


class Session:
    def __init__(self, client: Client, login: Login, *, signed_in: bool = False) -> None:
        self._client, self._login = client, login
        self._lock = threading.Lock()
        self._valid = signed_in
        self._refusal: Fault | None = None
        self._number = 0

    def ensure(self) -> int:
        """Sign in if need be, and return the number of this session. Raises Fault."""
        with self._lock:
            # A wrong password is sent once only: more tries could lock the account.
            if self._refusal:
                raise self._refusal
            if not self._valid:
                try:
                    self._sign_in()
                except Fault as fault:
                    if fault.reason in PASSING or fault.reason in (Reason.ROBOTS_DOWN, Reason.NO_PROXY):
                        raise
                    self._refusal = Fault(Reason.SIGN_IN_FAILED, f"{self._login.url} ({fault.detail or fault.reason})")
                    raise self._refusal from None
                self._valid, self._number = True, self._number + 1
            return self._number

    def expire(self, number: int) -> None:
        """Several pages find out at once, and only the first counts."""
        if number == self._number:
            self._valid = False

    def _sign_in(self) -> None:
        login = self._login
        # A site shows no form to someone who is still signed in.
        self._client.cookies.clear()
        try:
            page = self._get(Request(login.url))
        except Fault as fault:
            # An address that takes the sign-in but shows no form may well refuse a GET.
            if fault.reason in PASSING or not login.password_field:
                raise
            page = parse(login.url, b"")
        action, fields, names = _read_form(page)
        username, password = login.username_field or names[0], login.password_field or names[1]
        if not (username and password):
            raise Fault(Reason.SIGN_IN, "login.username_field, login.password_field")
        form = fields | {username: login.username, password: login.password}
        encoded = urlencode(form, encoding=page.encoding, errors="xmlcharrefreplace")
        request = Request.form(action or login.url, encoded)
        answer = self._get(Request(request.url, "POST", request.body, {**request.headers, "Referer": page.url}))
        if wall := wall_on(answer, redirected=False):
            raise Fault(Reason(wall))

    def _get(self, request: Request) -> Document:
        reply = self._client.fetch(request)
        return parse(reply.url, reply.body, reply.content_type, self._client.recipe.encoding)


def _read_form(page: Document) -> tuple[str | None, dict[str, str], tuple[str, str]]:
    """Where the form with a password box goes, what it sends by itself, and the names of its two boxes."""
    for form in page.root.iter("form") if page.format == "html" else ():
        boxes = [(box.get("type", "text").lower(), box) for box in form.iter("input") if box.get("name")]
        if passwords := [box.get("name") for type_, box in boxes if type_ == "password"]:
            users = [box.get("name") for type_, box in boxes if type_ in ("text", "email", "tel")]
            sent = {
                box.get("name"): box.get("value", "")
                for type_, box in boxes
                if type_ in ("hidden", "submit") or box.get("checked") is not None
            }
            return page.link(form.get("action", "")), sent, (users[0] if users else "", passwords[0])
    return None, {}, ("", "")
