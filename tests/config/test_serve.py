import contextlib
import os
import re
import signal
import sqlite3

import psutil
import pytest
import requests

from crawler.recipe.files import to_toml
from tests.support.boards import Board
from tests.support.installation import wait_for


def total(address, query):
    return requests.get(f"{address}/api/jobs", {"q": query}, timeout=30).json()["total"]


def test_a_new_posting_turns_up_in_search_with_no_command_typed(gleanery, web):
    board = Board(web)
    gleanery.run("crawl", gleanery.write("board.toml", to_toml(board.recipe(schedule="* * * * *"))))
    gleanery.env["GLEANERY_PUBLIC"] = "true"
    with gleanery.serving() as address:
        assert total(address, "量子") == 0
        board.jobs[6] = "量子计算研究员"
        # Spares the test the rest of the minute.
        with (
            contextlib.closing(sqlite3.connect(gleanery.folder / "home/gleanery.sqlite3", timeout=30)) as database,
            database,
        ):
            database.execute("UPDATE crawler_site SET next_run_at = datetime(next_run_at, '-1 minute')")
        wait_for(lambda: total(address, "量子") == 1)
    assert "Traceback" not in gleanery.log.read_text()


@pytest.mark.skipif(os.name != "posix", reason="sends signals")
@pytest.mark.parametrize("sent", ["SIGINT", "SIGKILL"])
def test_stopping_serve_in_mid_crawl_stops_everything_that_it_started(gleanery, web, sent):
    board = Board(web, 200)
    gleanery.run("crawl", gleanery.write("board.toml", to_toml(board.recipe(delay=1))), "--queue")
    with gleanery.serving():
        wait_for(lambda: board.server.targets)
        started = psutil.Process(gleanery.server.pid).children(recursive=True)
        gleanery.server.send_signal(getattr(signal, sent))
        wait_for(lambda: not any(map(is_running, started)))
    assert len(started) >= 2
    assert "Traceback" not in gleanery.log.read_text()


def is_running(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


def test_the_first_start_prints_a_link_and_a_taken_port_is_named(gleanery):
    with gleanery.serving() as address:
        link = re.search(r"http://\S+/welcome/\S+", gleanery.log.read_text())[0]
        assert "Create the account" in requests.get(link, timeout=30).text
        assert requests.get(f"{address}/static/admin/css/base.css", timeout=30).ok
        assert requests.get(address, headers={"Host": "other.example"}, timeout=30).status_code == 400
        assert "--port" in gleanery.run("serve", "--port", address.rpartition(":")[2], succeeds=False).stderr


@pytest.mark.parametrize(
    ("name", "value"), [("GLEANERY_TIME_ZONE", "Mars/Base"), ("GLEANERY_PUBLIC", "maybe"), ("GLEANERY_REQUESTS", "0")]
)
def test_a_wrong_setting_stops_a_command_and_is_named(gleanery, name, value):
    gleanery.env[name] = value
    assert name in gleanery.run("recipe", succeeds=False).stderr
