"""Real servers on loopback, from conda-forge. Each is installed once, and runs on a scratch folder."""

import contextlib
import os
import shutil
import signal
import subprocess
import tempfile
import uuid
from pathlib import Path

import psycopg
import redis
import requests
from filelock import FileLock

from tests.support.installation import free_port, wait_for

# The servers refuse to run as root.
IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0
AS_USER = {"user": 65534, "group": 65534, "extra_groups": []} if IS_ROOT else {}
# The user that they then run as cannot enter root's home folder.
CACHE = (Path("/var/cache") if IS_ROOT else Path.home() / ".cache") / "gleanery-test"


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
            self.prefix = self.install()
            self.prepare()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error):
        self.stop(kill=True)
        shutil.rmtree(self.folder, ignore_errors=True)

    def install(self):
        return installed(self.package)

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

    def prepare(self):
        pass


class OpenSearch(Server):
    package = "opensearch"

    def __init__(self, heap="512m", *, short_lived=False):
        # In a run of minutes, Java's optimising compiler costs more than it saves. Benchmarks must leave it on.
        self.java_options = f"-Xms{heap} -Xmx{heap}" + " -XX:TieredStopAtLevel=1" * short_lived

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def prepare(self):
        # It writes beside its programs.
        self.home = self.folder / "opensearch"
        shutil.copytree(self.prefix / "libexec" / "opensearch", self.home, symlinks=True, copy_function=_link_or_copy)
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
            "OPENSEARCH_JAVA_OPTS": self.java_options,
            "OPENSEARCH_TMPDIR": str(self.folder / "tmp"),
        }

    def answers(self):
        with contextlib.suppress(requests.ConnectionError), requests.Session() as session:
            session.trust_env = False
            return session.get(f"{self.url}/_cluster/health?wait_for_status=yellow&timeout=1s", timeout=30).ok


class PostgreSQL(Server):
    package = "postgresql"

    def __init__(self, *, durable=False):
        """Without `durable` it survives its own restart, though not the machine's, and tests run faster."""
        self.durable = durable

    @property
    def url(self):
        return f"postgres://gleanery@127.0.0.1:{self.port}/postgres"

    def new_database(self, options=""):
        """The address of an empty one."""
        name = f"d{uuid.uuid4().hex[:12]}"
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} {options}")
        return self.url.removesuffix("postgres") + name

    def prepare(self):
        data = self.own(self.folder / "data")
        words = ["-D", data, "-U", "gleanery", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"]
        made = subprocess.run(
            [self.prefix / "bin" / "initdb", *words],
            env=self.environment(), cwd=self.folder, capture_output=True, text=True, **AS_USER,
        )  # fmt: skip
        assert made.returncode == 0, made.stderr

    def command(self):
        options = {"port": self.port, "listen_addresses": "127.0.0.1", "unix_socket_directories": ""}
        options["fsync"] = self.durable
        return [self.prefix / "bin" / "postgres", "-D", "data", *(f"--{k}={v}" for k, v in options.items())]

    def stop(self, kill=False):
        # It would wait for its clients on SIGTERM, and leave its children behind on SIGKILL.
        if self.process:
            self.process.send_signal(signal.SIGQUIT if kill else signal.SIGINT)
            self.process.wait(60)
            self.process = None

    def answers(self):
        with contextlib.suppress(psycopg.OperationalError), psycopg.connect(self.url):
            return True


class Redis(Server):
    """It keeps nothing on disk, so a restart empties it."""

    package = "redis-server"

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def client(self):
        return redis.Redis.from_url(self.url)

    def command(self):
        return [self.prefix / "bin" / "redis-server", "--port", str(self.port), "--bind", "127.0.0.1", "--save", ""]

    def answers(self):
        with contextlib.suppress(redis.ConnectionError), self.client() as client:
            return client.ping()
