"""Signed-in readers, what their pages say, and a mail server for their digests."""

import email
import email.policy

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from django.contrib.auth import get_user_model
from django.test import Client
from parsel import Selector

from records.models.mail import MailServer
from tests.support.installation import free_port

PASSWORD = "a long password"


class Reader(Client):
    def __init__(self, name=None, **details):
        """With no name, a stranger."""
        super().__init__()
        if name:
            self.user = get_user_model().objects.create_user(name, f"{name}@example.com", PASSWORD, **details)
            self.force_login(self.user)

    def look(self, path="/jobs/", status=200, **params):
        reply = self.get(path, params or None)
        assert reply.status_code == status
        return Selector(reply.text)

    def look_after(self, path, **form):
        return Selector(self.post(path, form).text)

    def titles(self, path="/jobs/", **params):
        return texts(self.look(path, **params), ".result [data-key=o]")

    def mark(self, record, **flags):
        data = {flag: "on" if value else "off" for flag, value in flags.items()}
        assert self.post(f"/jobs/{record.id}/mark/", data).status_code == 302

    def save(self, query="", **options):
        """Save a search of jobs, and return it."""
        path = self.post(f"/jobs/save/?{query}", {"name": "Mine"}).url
        if options:
            given = {"name": "Mine", "by_email": "on", "email": self.user.email} | options
            assert self.post(path, given).status_code == 302
        return self.user.inbox_set.get(kind="job").searches.latest("id")


def texts(page, selector):
    return [" ".join(found.xpath("string()").get().split()) for found in page.css(selector)]


def job(title, **fields):
    return {"title": title, "url": f"https://jobs.example/{title}", "company": f"{title}公司"} | fields


def repost(record, host="copy.example"):
    fields = {name: getattr(record, name) for name in ("title", "company", "description")}
    return record.raw | fields | {"url": f"https://{host}/{record.id}"}


class Mailbox(list):
    """The messages that a real SMTP server took. `answer` is what it says to the next."""

    answer = "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if self.answer.startswith("250"):
            self.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return self.answer

    def check_password(self, server, session, envelope, mechanism, given):
        return AuthResult(success=(given.login, given.password) == (b"me@example.com", b"code"), handled=False)

    @property
    def bodies(self):
        return [message.get_body(["plain"]).get_content() for message in self]


@pytest.fixture
def mailbox(db, settings):
    box = Mailbox()
    server = Controller(
        box,
        hostname="127.0.0.1",
        port=free_port(),
        server_hostname="localhost",
        authenticator=box.check_password,
        auth_require_tls=False,
    )
    server.start()
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    MailServer.objects.create(address="from@example.com", host="127.0.0.1", port=server.port)
    yield box
    server.stop()


@pytest.fixture
def reader(db):
    return Reader("reader")
