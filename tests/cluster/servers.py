"""Real servers on loopback, from conda-forge. Each is installed once, and runs on a scratch folder."""

import contextlib
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import requests
from filelock import FileLock

from tests.support.installation import free_port, wait_for

CACHE = Path.home() / ".cache" / "gleanery-test"
# The servers refuse to run as root.
IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0
AS_USER = {"user": 65534, "group": 65534, "extra_groups": []} if IS_ROOT else {}


def installed(package):
    """The folder of a conda environment that holds this package."""
    prefix = CACHE / package
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(CACHE / f"{package}.lock"):
        if not any(prefix.glob(f"conda-meta/{package}-*.json")):
            assert shutil.which("micromamba"), f"micromamba is needed on PATH, to install {package}"
            subprocess.run(["micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", package], check=True)
    return prefix


def _link_or_copy(source, target):
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)


class Server:
    """A context manager. `stop` and `start` within it keep the port and the data, as an outage does."""

    package = None

    def __enter__(self):
        self.port, self.process = free_port(), None
        self.folder = Path(tempfile.mkdtemp(prefix=f"gleanery-{self.package}-"))
        try:
            self.folder.chmod(0o755)
            # The user it runs as may be unable to enter our home folder.
            self.prefix = self.folder / "programs"
            shutil.copytree(installed(self.package), self.prefix, symlinks=True, copy_function=_link_or_copy)
            self.prepare()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error):
        self.stop(kill=True)
        shutil.rmtree(self.folder, ignore_errors=True)

    def own(self, path):
        """Make a folder that the server may write in."""
        path.mkdir(exist_ok=True)
        if IS_ROOT:
            os.chown(path, AS_USER["user"], AS_USER["group"])
        return path

    def start(self):
        log = self.folder / "server.log"
        with log.open("a") as file:
            self.process = subprocess.Popen(
                self.command(), env=self.environment(), cwd=self.folder, stdout=file, stderr=file, **AS_USER
            )

        def ready():
            assert self.process.poll() is None, log.read_text(errors="replace")[-3000:]
            return self.answers()

        wait_for(ready, 180)

    def stop(self, kill=False):
        if self.process:
            self.process.kill() if kill else self.process.terminate()
            self.process.wait(60)
            self.process = None

    def environment(self):
        return {"PATH": os.environ["PATH"]}


class OpenSearch(Server):
    package = "opensearch"

    def __init__(self, heap="512m"):
        self.heap = heap

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def prepare(self):
        self.home = self.prefix / "libexec" / "opensearch"
        for folder in (self.home / "config", self.home / "logs", self.home / "plugins", self.home / "data"):
            self.own(folder)
        self.own(self.folder / "tmp")

    def command(self):
        options = {
            "discovery.type": "single-node",
            "network.host": "127.0.0.1",
            "http.port": self.port,
            "transport.port": free_port(),
            "cluster.routing.allocation.disk.threshold_enabled": "false",
        }
        return [self.home / "bin" / "opensearch", *(f"-E{name}={value}" for name, value in options.items())]

    def environment(self):
        return super().environment() | {
            "OPENSEARCH_JAVA_HOME": str(self.prefix / "lib" / "jvm"),
            "OPENSEARCH_JAVA_OPTS": f"-Xms{self.heap} -Xmx{self.heap}",
            "OPENSEARCH_TMPDIR": str(self.folder / "tmp"),
        }

    def answers(self):
        with contextlib.suppress(requests.ConnectionError), requests.Session() as session:
            session.trust_env = False
            return session.get(f"{self.url}/_cluster/health?wait_for_status=yellow&timeout=1s", timeout=30).ok
