"""The commands as real processes: kills, a full disk, a locked database, and several workers."""

import contextlib
import os
import signal
import sqlite3
import subprocess
import threading
import time
from collections import Counter

import pytest

from crawler.recipe.files import to_toml
from tests.support.boards import Board
from tests.support.installation import wait_for

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs process groups and resource limits")


def assert_whole(gleanery, board):
    assert sorted(job["title"] for job in gleanery.export("jobs")) == sorted(board.jobs.values())
    assert gleanery.found("jobs", "职位") == len(board.jobs)


def test_mistakes_are_named_and_exit_non_zero(gleanery, web):
    board = Board(web)
    for words, named in [
        ([], "no site"),
        (["nosuch.toml"], "nosuch.toml"),
        ([gleanery.write("a.toml", to_toml(board.recipe(dealy=1)))], "delay"),
        ([gleanery.write("b.toml", to_toml(board.recipe(list={"item": "div.gone", "link": "a"})))], "div.gone"),
    ]:
        assert named in gleanery.run("crawl", *words, succeeds=False).stderr
    assert "div.gone" in gleanery.run("recipe", "board").stdout


@posix_only
def test_after_kills_the_next_crawl_takes_over_and_fetches_little_twice(gleanery, web):
    board = Board(web, 1500, per_page=100)
    recipe = gleanery.write("board.toml", to_toml(board.recipe(concurrency=8)))
    for goal in (300, 900):
        process = gleanery.start("crawl", recipe, stderr=subprocess.DEVNULL, start_new_session=True)
        wait_for(lambda goal=goal: len(board.server.log) >= goal)
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
    gleanery.run("crawl", recipe)
    assert_whole(gleanery, board)
    assert len(board.server.targets) < 1515 + 2 * 500


@posix_only
def test_a_full_disk_is_reported_and_loses_nothing(gleanery, web):
    import resource

    board = Board(web, 600, per_page=100)
    board.pay = os.urandom(3000).hex()
    recipe = gleanery.write("board.toml", to_toml(board.recipe()))
    gleanery.run("recipe")
    limit = (2**21, 2**21)
    process = gleanery.start(
        "crawl", recipe, stderr=subprocess.PIPE, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit)
    )
    message = process.communicate(timeout=120)[1]
    assert (process.returncode, "Traceback" in message, "disk" in message) == (1, False, True)
    gleanery.run("crawl", recipe)
    assert_whole(gleanery, board)


def test_another_writer_and_a_crawl_both_commit(gleanery, web):
    board = Board(web, 600, per_page=100)
    process = gleanery.start("crawl", gleanery.write("board.toml", to_toml(board.recipe())), stderr=subprocess.DEVNULL)
    wait_for(lambda: len(board.server.log) > 20)
    with contextlib.closing(sqlite3.connect(gleanery.folder / "home/gleanery.sqlite3", timeout=30)) as database:
        database.execute("BEGIN IMMEDIATE")
        database.execute("UPDATE crawler_site SET enabled = 0")
        time.sleep(1.5)
        database.commit()
        assert process.wait(120) == 0
        assert database.execute("SELECT enabled, health FROM crawler_site").fetchall() == [(0, "healthy")]
    assert_whole(gleanery, board)


def test_several_crawls_of_one_site_share_one_run_and_its_concurrency(gleanery, web):
    board, lock, load = Board(web, 1000, per_page=500), threading.Lock(), Counter()

    def slowly(request):
        with lock:
            load["now"] += 1
            load["most"] = max(load["most"], load["now"])
        time.sleep(0.02)
        with lock:
            load["now"] -= 1
        return board.answer(request)

    board.routes["*"] = slowly
    gleanery.run("crawl", gleanery.write("board.toml", to_toml(board.recipe(concurrency=4))), "--queue")
    processes = [gleanery.start("crawl", stderr=subprocess.DEVNULL) for _ in range(2)]
    assert [process.wait(120) for process in processes] == [0, 0]
    assert_whole(gleanery, board)
    assert (len(board.server.targets), load["most"]) == (1002, 4)
