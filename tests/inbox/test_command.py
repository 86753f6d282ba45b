import json

import pytest
from django.core.management import CommandError, call_command
from parsel import Selector
from wcwidth import width

from inbox.management.commands.search import Command
from tests.support.readers import Reader, job, texts
from tests.support.records import add

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def jobs(db):
    add(
        "job",
        job("a", location="北京", salary="20-30k") | {"title": "算法\x1b[2J工程师 <b>"},
        job("算法实习生", location="北京"),
        job("外包算法", location="北京"),
        job("算法专家", location="上海"),
    )


@pytest.fixture
def search(capfd, monkeypatch):
    # A command closes its connections when it ends, which would end the test's transaction.
    monkeypatch.setattr("django.db.connections.close_all", lambda: None)

    def run(*words):
        Command().run_from_argv(["gleanery", "search", *words])
        return capfd.readouterr().out

    return run


def test_the_table_lines_up_and_holds_nothing_that_a_terminal_would_obey(search):
    lines = search("算法", "-外包", "--limit", "5", "city=北京").splitlines()
    assert len(lines) == 2
    assert len({width(line.partition("https://")[0]) for line in lines}) == 1
    assert "20-30k" in lines[1]
    assert "\x1b" not in lines[1]


def test_json_has_the_api_s_rows(search):
    answer = json.loads(search("jobs", "city=上海", "--format", "json"))
    assert (answer["total"], answer["results"][0]["title"]) == (1, "算法专家")


def test_the_page_stands_alone(search):
    page = Selector(search("算法", "--format", "html"))
    assert len(texts(page, "h2 a")) == 4
    assert not page.css("script, link, img, b")


def test_a_saved_search_lists_what_is_unread_once(search, reader):
    reader.save("city=上海")
    words = ("--saved", "Mine", "--show", "unread", "--mark-read")
    assert "算法专家" in search(*words)
    assert search(*words) == ""


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["town=北京"], "no parameter 'town'"),
        (["pay_min=lots"], "pay_min"),
        (["--show", "unread"], "--user NAME"),
        (["--user", "one", "--saved", "Mine"], "Saved: none"),
    ],
)
def test_a_mistake_is_named(words, cause):
    Reader("one"), Reader("two")
    with pytest.raises(CommandError, match=cause):
        call_command("search", *words)
