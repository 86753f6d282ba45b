"""Two workers and beat on all three servers, started together on an empty database."""

import contextlib
import re
import shutil
import threading

import psycopg
import pytest
import requests

from benchmarks.content import postings, write_csv
from crawler.recipe.files import to_toml
from crawler.rereading import BATCH
from tests.cluster.servers import Redis
from tests.cluster.stack import Stack, on_opensearch, on_postgresql, on_redis
from tests.letters.test_beijing import letter_page
from tests.support.boards import Board
from tests.support.installation import wait_for

pytestmark = pytest.mark.cluster

BOTH = [("worker0",), ("worker1",)]


@pytest.fixture(scope="module")
def running(tmp_path_factory, postgresql_server, opensearch_server):
    with Redis() as broker:
        settings = on_postgresql(postgresql_server) | on_redis(broker) | on_opensearch(opensearch_server)
        with Stack(tmp_path_factory.mktemp("cluster"), settings | {"GLEANERY_REQUESTS": "2"}) as stack:
            stack.start(2)
            for table in ("jobs_job", "letters_letter"):
                stack.sql(f"ALTER TABLE {table} ADD stored_by text DEFAULT current_setting('application_name')")
            yield stack


@pytest.fixture
def stack(running):
    yield running
    assert not re.search("Traceback|ERROR|cannot be used", running.logs), running.logs


@contextlib.contextmanager
def until_both_workers_are_storing(stack, kind):
    """Holds the kind's lock, and lets go once both wait for it, so that they go on at the same moment."""
    stack.sql("INSERT INTO records_counter VALUES (%s, 0) ON CONFLICT DO NOTHING", kind)
    with psycopg.connect(stack.settings["DATABASE_URL"]) as connection:
        connection.execute("SELECT FROM records_counter WHERE kind = %s FOR UPDATE", [kind])
        yield
        waiting = "pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
        wait_for(lambda: stack.count(f"{waiting} AND query LIKE '%records_counter%'") == 2)


def stored_by(stack, table, source):
    return stack.sql(f"SELECT DISTINCT stored_by FROM {table} WHERE source = %s ORDER BY 1", source)


def test_one_sites_crawl_spreads_over_the_workers_and_fetches_each_page_once(stack, web):
    board = Board(web, 700, per_page=700)

    joined = threading.Event()

    def once_both_have_joined(request):
        """Or a quick first worker would leave too little for a second to join."""
        if request.path.startswith("/job/"):
            wait_for(lambda: joined.is_set() or stack.count("crawler_lease") == 2)
            joined.set()
        return board.answer(request)

    board.routes["*"] = once_both_have_joined
    stack.desk.run("crawl", stack.desk.write("wide.toml", to_toml(board.recipe(name="wide", concurrency=4))), "--queue")
    stack.wait_until_idle()
    assert stored_by(stack, "jobs_job", "wide") == BOTH
    assert len(board.server.targets) == len(set(board.server.targets)) == 701
    assert (
        stack.desk.found("jobs", "岗位的职责") == stack.count("jobs_job WHERE description LIKE '%岗位的职责%'") >= 700
    )


def test_a_large_import_spreads_over_workers_that_cannot_see_the_file(stack):
    rows = list(postings(4500, seed=1))
    with until_both_workers_are_storing(stack, "job"):
        stack.desk.run("import", "jobs", write_csv(stack.folder / "large.csv", rows), "--queue")
        (stack.folder / "large.csv").unlink()
    stack.wait_until_idle()
    assert stored_by(stack, "jobs_job", "large") == BOTH
    assert stack.count("jobs_job WHERE source = 'large'") == len(rows)
    wait_for(lambda: stack.count("config_filechunk") == 0)


def test_a_folder_of_saved_letters_spreads_over_workers_that_cannot_see_it(stack):
    (folder := stack.folder / "letters").mkdir()
    for number in range(2 * BATCH):
        (folder / f"{number}.html").write_text(letter_page("older", title=f"路灯{number}"), "utf-8")
    with until_both_workers_are_storing(stack, "letter"):
        stack.desk.run("import", "letters", folder, "--source", "saved", "--queue")
        shutil.rmtree(folder)
    stack.wait_until_idle()
    assert stored_by(stack, "letters_letter", "saved") == BOTH
    assert stack.desk.found("letters", "路灯") == 2 * BATCH


def test_two_workers_that_store_copies_at_the_same_moment_make_one_group(stack):
    originals = [row for row in postings(60, seed=2) if "repost_of" not in row]
    files = [
        write_csv(stack.folder / f"{name}.csv", [row | {"url": f"{row['url']}?at={name}"} for row in originals])
        for name in ("twin1", "twin2")
    ]
    with until_both_workers_are_storing(stack, "job"):
        stack.desk.run("import", "jobs", *files, "--queue")
    stack.wait_until_idle()
    groups = stack.sql("""SELECT count(DISTINCT stored_by) FROM jobs_job WHERE source LIKE 'twin_' GROUP BY "group" """)
    assert groups == [(2,)] * len(originals)


def test_a_hosts_pace_holds_when_two_sites_share_it(stack, web):
    board, delay = Board(web, 8), 0.2
    # Each takes all of a worker's requests, so the second is offered to the other worker.
    recipes = [board.recipe(name=name, delay=delay, concurrency=2) for name in ("one", "two")]
    stack.desk.run("crawl", *(stack.desk.write(f"{r['name']}.toml", to_toml(r)) for r in recipes), "--queue")
    stack.wait_until_idle()
    times = [request.at for request in board.server.log if request.path != "/robots.txt"]
    assert len(times) == 18
    # Two workers that each kept the pace alone would take half as long.
    assert times[-1] - times[0] > 0.9 * delay * (len(times) - 1)


def test_a_session_holds_on_every_web_server_and_the_status_page_lists_the_workers(stack):
    first, second = stack.machine("web1"), stack.machine("web2")
    with first.serving() as one, second.serving() as other, requests.Session() as browser:
        link = other + re.search(r"/welcome/\S+", first.log.read_text())[0]
        browser.get(link, timeout=30)
        form = {"username": "ana", "password1": "a long phrase", "password2": "a long phrase"}
        browser.post(link, form | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]}, timeout=30)
        page = browser.get(f"{one}/admin/status/", timeout=30).text
    assert all(text in page for text in ("worker0@test", "worker1@test", "PostgreSQL", "Redis", "OpenSearch"))
    assert "No worker" not in page


def test_a_machine_in_another_time_zone_is_turned_away(stack):
    stranger = stack.machine("stranger")
    stranger.env["GLEANERY_TIME_ZONE"] = "Europe/Berlin"
    assert "GLEANERY_TIME_ZONE" in stranger.run("serve", succeeds=False).stderr
