"""MariaDB, run as the other servers are. conda-forge has no build of it, so it comes from the system's packages."""

import contextlib
import os
import shutil
import subprocess
import uuid
from pathlib import Path

import pymysql

from tests.cluster.servers import AS_USER, IS_ROOT, Server


def _program():
    return shutil.which("mariadbd", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")


class MariaDB(Server):
    package = "mariadb-server-core"

    def install(self):
        if not _program() and IS_ROOT and shutil.which("apt-get"):
            subprocess.run(["apt-get", "update", "-qq"], check=True)
            subprocess.run(["apt-get", "install", "-qqy", "--no-install-recommends", self.package], check=True)
        assert _program(), f"install {self.package}"
        return Path(_program()).parent.parent

    def prepare(self):
        """An empty data folder gets its system tables from the scripts that come with the server."""
        data, share = self.own(self.folder / "data"), next(self.prefix.glob("share/*/*_system_tables.sql"))
        script = b"CREATE DATABASE mysql; USE mysql; SET @auth_root_socket=NULL;\n".replace(b"; ", b";\n")
        script += share.read_bytes() + share.with_stem(f"{share.stem}_data").read_bytes()
        command = [_program(), "--no-defaults", "--bootstrap", f"--datadir={data}", "--innodb-log-file-size=4M"]
        made = subprocess.run(command, input=script, cwd=self.folder, capture_output=True, **AS_USER)
        assert made.returncode == 0, made.stderr

    def command(self):
        data = self.folder / "data"
        options = {"datadir": data, "socket": data / "socket", "port": self.port, "bind-address": "127.0.0.1"}
        return [_program(), "--no-defaults", "--skip-name-resolve", *(f"--{k}={v}" for k, v in options.items())]

    def connect(self, database=None):
        return pymysql.connect(host="127.0.0.1", port=self.port, user="root", database=database, autocommit=True)

    def new_database(self, password):
        """Its name, which is also its user's. It is in Latin-1, as on many older servers."""
        name = f"d{uuid.uuid4().hex[:12]}"
        with self.connect() as connection, connection.cursor() as cursor:
            cursor.execute(f"CREATE DATABASE {name} CHARACTER SET latin1")
            cursor.execute(f"GRANT ALL ON {name}.* TO {name}@'127.0.0.1' IDENTIFIED BY %s", [password])
        return name

    def answers(self):
        with contextlib.suppress(pymysql.OperationalError), self.connect():
            return True
