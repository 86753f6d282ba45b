"""`make test-faults`. It takes minutes, as the pages of a worker on another machine wait for its lease to run out."""

import contextlib
import time
import uuid

import pytest
import requests
from celery import Celery

from benchmarks import board
from crawler.recipe.files import to_toml
from tests.cluster.servers import OpenSearch, PostgreSQL, Redis
from tests.cluster.stack import Stack, on_opensearch, on_postgresql, on_redis
from tests.support.installation import wait_for

pytestmark = pytest.mark.cluster

POSTINGS = 3000


@contextlib.contextmanager
def outage(server):
    server.stop()
    yield
    server.start()


def groups_of(records):
    members = {}
    for record in records:
        members.setdefault(record["duplicate_of"] or record["id"], set()).add(record["url"])
    return set(map(frozenset, members.values()))


def test_a_crawl_comes_through_every_fault_with_the_result_of_an_undisturbed_one(tmp_path, gleanery):
    with contextlib.ExitStack() as running:
        database, broker, engine = map(running.enter_context, (PostgreSQL(), Redis(), OpenSearch(short_lived=True)))
        (origin,) = running.enter_context(board.serving([board.Board(POSTINGS, latency=0.25)]))
        gleanery.run("crawl", gleanery.write("calm.toml", to_toml(board.recipe("b", origin, delay=0, concurrency=64))))
        undisturbed = gleanery.export("jobs")

        settings = on_postgresql(database) | on_redis(broker) | on_opensearch(engine) | {"GLEANERY_REQUESTS": "2"}
        stack = running.enter_context(Stack(tmp_path, settings))
        workers = stack.start(3)
        recipe = stack.desk.write("b.toml", to_toml(board.recipe("b", origin, delay=0, concurrency=6)))
        stack.desk.run("crawl", recipe, "--queue")

        def goes_on():
            """Each fault strikes in mid-crawl, and the crawl has to move on after it."""
            stored = stack.count("jobs_job")
            wait_for(lambda: stack.count("jobs_job") >= stored + 100, 180)
            assert stack.count("crawler_run WHERE ended_at IS NULL") == 1

        repeated = {name: str(uuid.uuid4()) for name in ("crawler.tasks.tick", "crawler.tasks.crawl")}
        with Celery(broker=broker.url, set_as_current=False) as sender:
            for name, id_ in 2 * list(repeated.items()):
                sender.send_task(name, task_id=id_)
        wait_for(lambda: stack.count("crawler_lease") == 3, 120)
        wait_for(lambda: all(stack.logs.count(f"[{id_}] received") == 2 for id_ in repeated.values()), 120)
        goes_on()
        workers[0].kill()
        goes_on()

        with broker.client() as client:
            client.flushall()
        with outage(broker):
            time.sleep(3)
        goes_on()
        with outage(database):
            time.sleep(3)
        goes_on()
        with outage(engine):
            goes_on()
            assert stack.count("records_outbox") >= 100
        stack.wait_until_idle(400)

        records = stack.desk.export("jobs")
        assert len(records) == len({record["url"] for record in records}) == POSTINGS
        assert groups_of(records) == groups_of(undisturbed)
        assert len(groups_of(records)) < POSTINGS
        assert stack.sql("SELECT outcome, new, failed FROM crawler_run") == [("complete", POSTINGS, 0)]
        index = f"{engine.url}/{settings['GLEANERY_SEARCH_PREFIX']}-jobs-*"
        hits = requests.get(f"{index}/_search?size={POSTINGS}&_source=false", timeout=30).json()["hits"]["hits"]
        assert sorted((int(hit["_id"]),) for hit in hits) == stack.sql(
            'SELECT DISTINCT "group" FROM jobs_job ORDER BY 1'
        )
        assert "jobs: 0 mended" in stack.desk.run("reindex", "--mend").stderr
        assert [process.name for process in stack.processes if process.process.poll() is not None] == ["worker0"]
        assert "deadlock" not in stack.logs
