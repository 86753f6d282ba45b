"""One installation spread over machines: real processes, each with a data folder of its own."""

import contextlib
import os
import signal
import subprocess
import sys
import uuid

import psycopg

from tests.support.installation import MANAGE, Installation, wait_for


def on_postgresql(server):
    return {"DATABASE_URL": server.new_database()}


def on_redis(server):
    with server.client() as client:
        client.flushall()
    return {"CELERY_BROKER_URL": server.url}


def on_opensearch(server):
    prefix = f"test{uuid.uuid4().hex[:8]}"
    return {"ELASTICSEARCH_URL": server.url, "GLEANERY_OPENSEARCH": "true", "GLEANERY_SEARCH_PREFIX": prefix}


class Celery:
    """`celery -A config ...`, logging to a file."""

    def __init__(self, machine, name, *words):
        self.name, self.machine, self.file = name, machine, machine.folder / f"{name}.log"
        command = [sys.executable, "-m", "celery", "-A", "config", *map(str, words), "--loglevel", "info"]
        with self.file.open("w") as log:
            self.process = subprocess.Popen(
                command, env=machine.env, cwd=MANAGE.parent, stdout=log, stderr=log, start_new_session=True
            )

    @property
    def log(self):
        return self.file.read_text(encoding="utf-8")

    def wait_until_ready(self):
        def ready():
            assert self.process.poll() is None, self.log
            return f"{self.name}@test ready." in self.log

        wait_for(ready, 120)

    def kill(self):
        """With its children, as a power cut would."""
        if self.process.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()


class Stack(contextlib.ExitStack):
    def __init__(self, folder, settings):
        super().__init__()
        self.folder, self.settings, self.processes = folder, settings, []
        # Where commands are typed.
        self.desk = self.machine("desk")

    def machine(self, name):
        (self.folder / name).mkdir(exist_ok=True)
        machine = Installation(self.folder / name)
        machine.env |= self.settings | {"PGAPPNAME": name}
        return machine

    def celery(self, name, *words, machine=None):
        process = Celery(machine or self.machine(name), name, *words)
        self.callback(process.kill)
        self.processes.append(process)
        return process

    def worker(self, name, *, slots=1, machine=None):
        words = ["--hostname", f"{name}@test", "--concurrency", slots, "--without-mingle"]
        return self.celery(name, "worker", *words, machine=machine)

    def start(self, count, **options):
        """That many workers and beat, all at the same moment. Returns the workers once they are ready."""
        workers = [self.worker(f"worker{number}", **options) for number in range(count)]
        self.beat = self.celery("beat", "beat", machine=options.get("machine"))
        for worker in workers:
            worker.wait_until_ready()
        return workers

    @property
    def logs(self):
        return "\n".join(process.log for process in self.processes)

    def sql(self, statement, *parameters):
        with psycopg.connect(self.settings["DATABASE_URL"], autocommit=True) as connection:
            cursor = connection.execute(statement, parameters or None)
            return cursor.fetchall() if cursor.description else None

    def count(self, rows):
        return self.sql(f"SELECT count(*) FROM {rows}")[0][0]

    def wait_until_idle(self, seconds=120):
        """Nothing is left to crawl, import or index."""
        waiting = " OR ".join(
            f"EXISTS (SELECT FROM {rows})"
            for rows in (
                "crawler_run WHERE ended_at IS NULL",
                "records_upload WHERE state NOT IN ('done', 'failed')",
                "crawler_queuedpages WHERE batch IS NOT NULL",
                "records_outbox",
            )
        )
        with psycopg.connect(self.settings["DATABASE_URL"], autocommit=True) as connection:
            wait_for(lambda: not connection.execute(f"SELECT {waiting}").fetchone()[0], seconds)
