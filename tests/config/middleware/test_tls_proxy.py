import contextlib
import re
import sqlite3

import pytest
import requests
from django.test import RequestFactory

from config.middleware.tls_proxy import see_through_proxy

SITE = "https://gleanery.example"


@pytest.mark.parametrize(
    ("peer", "headers", "seen"),
    [
        ("127.0.0.1", {"X-Forwarded-For": "203.0.113.7"}, ("https", "203.0.113.7")),
        (
            "172.18.0.2",
            {"X-Forwarded-For": "made up, 2001:db8::1", "X-Forwarded-Proto": "http"},
            ("http", "2001:db8::1"),
        ),
        ("127.0.0.1", {"X-Forwarded-For": "unknown"}, ("https", "127.0.0.1")),
        ("1.2.3.4", {"X-Forwarded-For": "203.0.113.7", "X-Forwarded-Proto": "https"}, ("http", "1.2.3.4")),
    ],
)
def test_only_what_a_nearby_proxy_added_is_believed(settings, peer, headers, seen):
    settings.BEHIND_PROXY = True
    view = see_through_proxy(lambda request: (request.scheme, request.META["REMOTE_ADDR"]))
    assert view(RequestFactory().get("/", headers=headers, REMOTE_ADDR=peer)) == seen


def test_an_https_address_makes_the_deployment_checks_clean(gleanery):
    gleanery.env["GLEANERY_URL"] = SITE
    assert "no issues" in gleanery.run("check", "--deploy", "--fail-level", "WARNING").stdout


def test_behind_a_proxy_cookies_are_secure_and_a_failed_sign_in_counts_against_the_visitor(gleanery):
    gleanery.env["GLEANERY_URL"] = SITE
    with gleanery.serving() as address:

        def ask(method, visitor, scheme="https", **options):
            headers = {"Host": "gleanery.example", "Origin": SITE, "X-Forwarded-For": visitor}
            headers["X-Forwarded-Proto"] = scheme
            return requests.request(method, address + path, headers=headers, allow_redirects=False, **options)

        path = "/admin/login/"
        assert ask("GET", "203.0.113.7", "http").headers["Location"] == SITE + path
        form = ask("GET", "203.0.113.7")
        assert "Secure" in form.headers["Set-Cookie"]
        assert "max-age" in form.headers["Strict-Transport-Security"]
        token = re.match(r"csrftoken=(\w+)", form.headers["Set-Cookie"])[1]
        wrong = {"data": {"username": "ana", "password": "no", "csrfmiddlewaretoken": token}}
        wrong["cookies"] = {"csrftoken": token}
        assert ask("POST", "203.0.113.7", **wrong).status_code == 200
    with contextlib.closing(sqlite3.connect(gleanery.folder / "home" / "gleanery.sqlite3")) as database:
        assert database.execute("SELECT ip_address FROM axes_accessattempt").fetchall() == [("203.0.113.7",)]
