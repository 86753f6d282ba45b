"""Each of the three settings with the other two left alone."""

import contextlib
import sqlite3

import pytest
import requests

from crawler.recipe.files import to_toml
from tests.cluster.stack import Stack, on_opensearch, on_postgresql, on_redis
from tests.support.boards import Board
from tests.support.installation import wait_for

pytestmark = pytest.mark.cluster


def queue_and_find(machine, web):
    machine.run("crawl", machine.write("board.toml", to_toml(Board(web, 12).recipe())), "--queue")
    machine.env["GLEANERY_PUBLIC"] = "true"
    with machine.serving() as address:
        wait_for(lambda: requests.get(f"{address}/api/jobs", {"q": "职责"}, timeout=30).json().get("total") == 12)
    assert "Traceback" not in machine.log.read_text()
    return {path.name for path in (machine.folder / "home").iterdir()} & {"gleanery.sqlite3", "index"}


def test_postgresql_alone_and_the_index_stays_in_one_folder_until_it_is_moved(tmp_path, web, postgresql_server):
    with Stack(tmp_path, on_postgresql(postgresql_server)) as stack:
        assert queue_and_find(stack.desk, web) == {"index"}
        other = stack.machine("other")
        assert "ELASTICSEARCH_URL" in other.run("serve", succeeds=False).stderr
        other.run("reindex")
        assert str(other.folder) in stack.desk.run("serve", succeeds=False).stderr


def test_redis_alone_and_a_worker_outlives_its_restart_and_signs_off(tmp_path, web, redis_server):
    with Stack(tmp_path, on_redis(redis_server)) as stack:
        (worker,) = stack.start(1, slots=2, machine=stack.desk)
        assert queue_and_find(stack.desk, web) == {"gleanery.sqlite3", "index"}
        assert "DATABASE_URL is not set" in stack.logs
        assert "Traceback" not in stack.logs

        def reports():
            with contextlib.closing(sqlite3.connect(stack.desk.folder / "home" / "gleanery.sqlite3")) as database:
                return database.execute("SELECT seen_at FROM config_heartbeat").fetchall()

        redis_server.stop()
        redis_server.start()
        wait_for(lambda: "succeeded" in worker.log.partition("Connection to broker lost")[2].partition("Connected")[2])
        earlier = reports()
        wait_for(lambda: reports() > earlier)
        worker.process.terminate()
        assert (worker.process.wait(60), reports()) == (0, [])


def test_opensearch_alone(tmp_path, web, opensearch_server):
    with Stack(tmp_path, on_opensearch(opensearch_server)) as stack:
        assert queue_and_find(stack.desk, web) == {"gleanery.sqlite3"}


def test_a_database_that_is_not_in_utf_8_is_refused(gleanery, postgresql_server):
    gleanery.env["DATABASE_URL"] = postgresql_server.new_database("ENCODING 'LATIN1' TEMPLATE template0")
    assert "createdb -E UTF8" in gleanery.run("check", "--database", "default", succeeds=False).stderr
