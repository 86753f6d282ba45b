import contextlib
import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import requests

MANAGE = Path(__file__).parents[2] / "manage.py"


def wait_for(condition, seconds=60):
    """Poll until `condition` gives something true, and return that."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still not so after {seconds} s"
        time.sleep(0.05)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Installation:
    def __init__(self, folder):
        self.folder = folder
        own = ("GLEANERY_", "DJANGO_", "DATABASE_URL", "CELERY_", "ELASTICSEARCH_")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(own)}
        self.env["GLEANERY_HOME"] = str(folder / "home")

    def start(self, *words, **options):
        command = [sys.executable, MANAGE, *map(str, words)]
        return subprocess.Popen(command, env=self.env, stdin=subprocess.DEVNULL, encoding="utf-8", **options)

    def run(self, *words, succeeds=True):
        process = self.start(*words, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        try:
            out, err = process.communicate(timeout=180)
        finally:
            process.kill()
        assert "Traceback" not in err, err
        assert (process.returncode == 0) == succeeds, err
        return subprocess.CompletedProcess(words, process.returncode, out, err)

    def write(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")
        return self.folder / name

    def export(self, plural):
        self.run("export", plural, "--all", "--output", self.folder / "export.jsonl")
        with (self.folder / "export.jsonl").open(encoding="utf-8") as file:
            return [json.loads(line) for line in file]

    def found(self, plural, query):
        """How many records the index has for a query."""
        self.run("export", plural, "--query", query, "--output", self.folder / "found.jsonl")
        return (self.folder / "found.jsonl").read_bytes().count(b"\n")

    @contextlib.contextmanager
    def serving(self):
        """Run `serve` and yield its address. What it prints is in `self.log`, and its process is `self.server`."""
        port, self.log = free_port(), self.folder / "serve.log"
        with self.log.open("w") as log:
            self.server = self.start("serve", "--port", port, stdout=log, stderr=log)

        def ready():
            assert self.server.poll() is None, self.log.read_text()
            with contextlib.suppress(requests.ConnectionError):
                return requests.get(f"http://127.0.0.1:{port}/healthz", timeout=30).ok

        try:
            wait_for(ready)
            yield f"http://127.0.0.1:{port}"
        finally:
            self.server.terminate()
            self.server.wait(30)
