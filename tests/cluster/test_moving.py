import contextlib
import json
import sqlite3

import pytest

from crawler.recipe.files import to_toml
from tests.cluster.stack import Stack, on_opensearch, on_postgresql
from tests.support.boards import Board
from tests.support.installation import Installation

pytestmark = pytest.mark.cluster

TABLE = 'title,company,发布时间,融资情况,乙\n"制表\t""引号""\\N",某公司,2024-03-01,A轮,1\n'
# Made or emptied by the move itself.
OWN = ("config_shared", "django_migrations", "records_outbox", "sqlite_")


def rows_of(machine):
    """As SQLite stores them, but for the spaces and order within JSON."""

    def plain(value):
        return json.loads(value) if isinstance(value, str) and value.startswith(("{", "[{", '["')) else value

    with contextlib.closing(sqlite3.connect(machine.folder / "home" / "gleanery.sqlite3")) as database:
        names = [name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        return {
            name: [tuple(map(plain, row)) for row in database.execute(f"SELECT * FROM {name} ORDER BY 1")]
            for name in names
            if not name.startswith(OWN)
        }


def test_a_laptop_moves_to_the_servers_and_back_whole(gleanery, web, tmp_path, postgresql_server, opensearch_server):
    gleanery.run("crawl", gleanery.write("board.toml", to_toml(Board(web).recipe())))
    gleanery.run("import", "jobs", gleanery.write("a.csv", TABLE))
    gleanery.run("import", "jobs", gleanery.write("waiting.csv", TABLE), "--queue")
    gleanery.run("backup", tmp_path / "laptop")
    with Stack(tmp_path, on_postgresql(postgresql_server) | on_opensearch(opensearch_server)) as stack:
        assert "6 jobs" in stack.desk.run("restore", tmp_path / "laptop").stdout
        assert stack.desk.found("jobs", "职责") == 5
        assert stack.sql("SELECT data FROM config_filechunk") == [(TABLE.encode(),)]
        stack.machine("other").run("backup", tmp_path / "servers")
    back = Installation(tmp_path / "back")
    back.run("restore", tmp_path / "servers")
    assert rows_of(back) == rows_of(gleanery)
    for pattern in ("secret", "uploads/*"):
        (ours,), (theirs,) = ((machine.folder / "home").glob(pattern) for machine in (back, gleanery))
        assert ours.read_bytes() == theirs.read_bytes()
