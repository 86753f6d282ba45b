"""The uses of `import` and `export` that lead into the crawler."""

import pytest
from django.core.management import CommandError

from crawler.models import Proxy
from crawler.recipe.files import to_toml
from crawler.saved import queued
from jobs.models import Job
from tests.records.tables.test_commands import run
from tests.support.boards import Board, crawl, titles

pytestmark = pytest.mark.django_db


@pytest.fixture
def board(web):
    return Board(web, count=3)


@pytest.fixture
def saved(board, tmp_path):
    """A folder with one page as a browser saves it, and a recipe that reads it."""
    (tmp_path / "pages").mkdir()
    (tmp_path / "pages/1.html").write_bytes("<meta charset=gbk><h1>会计</h1><i class=pay>6-8千</i>".encode("gbk"))
    (tmp_path / "board.toml").write_text(to_toml(board.recipe()), encoding="utf-8")
    return tmp_path / "pages", "--recipe", tmp_path / "board.toml"


def test_proxies_are_read_as_notepad_saves_them_and_no_password_is_printed(tmp_path):
    (tmp_path / "proxies.txt").write_bytes("127.0.0.1:1\r\nsocks5://me:p%40ss@127.0.0.1:2\r\n".encode("utf-16"))
    assert run("import", "proxies", tmp_path / "proxies.txt") == ("New proxies: 2.\n", "")
    assert run("import", "proxies", tmp_path / "proxies.txt") == ("New proxies: 0.\n", "")
    assert Proxy.objects.get(port=2).password == "p@ss"


def test_exported_pages_hold_no_secret_and_import_with_no_option(board, tmp_path):
    crawl(board.recipe(cookies="sid=very-secret"))
    assert "Wrote 3 pages" in run("export", "pages", "--output", tmp_path / "out")[1]
    assert not any(b"very-secret" in file.read_bytes() for file in tmp_path.glob("out/*/*"))
    before = set(Job.objects.values_list("url", "title", "source", "monthly_pay"))
    Job.objects.all().delete()
    assert "3 new" in run("import", "jobs", tmp_path / "out")[0]
    assert set(Job.objects.values_list("url", "title", "source", "monthly_pay")) == before


def test_pages_cannot_be_exported_by_a_search(tmp_path):
    with pytest.raises(CommandError, match="exported whole"):
        run("export", "pages", "--output", tmp_path, "--query", "会计")


def test_saved_pages_are_read_with_the_recipe_that_is_named(saved, board):
    assert "1 new" in run("import", "jobs", *saved, "--source", "mine")[0]
    assert list(Job.objects.values_list("title", "monthly_pay", "source")) == [("会计", 7000, "mine")]
    assert board.server.log == []


@pytest.mark.parametrize(("recipe", "message"), [("beijing-letters", "reads letters"), ("nowhere", "is no site")])
def test_a_recipe_that_cannot_read_them_is_refused(saved, recipe, message):
    with pytest.raises(CommandError, match=message):
        run("import", "jobs", saved[0], "--recipe", recipe)


def test_queued_pages_are_left_to_the_workers(saved):
    assert "Queued 1 " in run("import", "jobs", *saved, "--queue")[1]
    assert titles() == []
    assert queued.read_next()
    assert titles() == ["会计"]
