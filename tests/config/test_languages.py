"""Pages follow the browser's language, and the Chinese catalogue keeps up with the source."""

import gettext
import io
import re

import pytest
from django.urls import reverse

from tests.support import catalogue
from tests.support.boards import Board, crawl

ADVICE = "Run `make messages`."
PLACEHOLDER = re.compile(r"%\(\w+\)\w|\{\w*\}|</?\w+>")
CHINESE = re.compile(r"[\u4e00-\u9fff]")


def test_the_catalogue_holds_exactly_the_strings_of_the_source():
    assert catalogue.CATALOGUE.read_text("utf-8").splitlines() == catalogue.updated().splitlines(), ADVICE


def test_every_string_is_translated():
    assert not catalogue.untranslated()


def entries(compiled):
    """Compared as entries, since versions of gettext may lay the same ones out differently."""
    return gettext.GNUTranslations(io.BytesIO(compiled))._catalog


def test_the_compiled_catalogue_is_not_stale():
    assert entries(catalogue.COMPILED.read_bytes()) == entries(catalogue.compiled()), ADVICE


def test_translations_keep_their_placeholders_and_tags():
    # msgfmt checks the plurals, whose English may leave the number out of the singular.
    singular = {key: text for key, text in entries(catalogue.compiled()).items() if key and isinstance(key, str)}
    changed = [key for key, text in singular.items() if {*PLACEHOLDER.findall(key)} != {*PLACEHOLDER.findall(text)}]
    assert singular
    assert not changed


@pytest.mark.parametrize(
    ("asked", "language", "words"),
    [
        ("zh-CN,zh;q=0.9,en;q=0.8", "zh-hans", "忘记密码"),
        ("zh-TW,zh;q=0.9", "zh-hans", "忘记密码"),
        ("en-GB,zh;q=0.5", "en", "Forgot your password"),
        ("fr", "en", "Forgot your password"),
    ],
)
def test_pages_follow_the_browser(client, admin_user, asked, language, words):
    text = client.get("/login/", headers={"Accept-Language": asked}).text
    assert f'<html lang="{language}"' in text
    assert words in text


def test_a_chosen_language_outranks_the_browser(client, admin_user):
    client.post("/language/", {"language": "zh-hans"})
    assert "忘记密码" in client.get("/login/", headers={"Accept-Language": "en"}).text


def test_the_admin_names_every_app_and_model_in_chinese(admin_client):
    apps = admin_client.get(reverse("admin:index"), headers={"Accept-Language": "zh-CN"}).context["app_list"]
    models = [model for app in apps for model in app["models"]]
    assert models
    assert [str(each["name"]) for each in apps + models if not CHINESE.search(str(each["name"]))] == []


def test_permissions_and_the_fields_of_a_run_are_named_in_chinese(admin_client, web):
    run, chinese = crawl(Board(web, 1).recipe()), {"Accept-Language": "zh-CN"}
    assert "站点: 添加" in admin_client.get("/admin/auth/group/add/", headers=chinese).text
    assert ">薪资</th>" in admin_client.get(f"/admin/crawler/run/{run.id}/change/", headers=chinese).text
