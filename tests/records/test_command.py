import sqlite3

from django.apps import apps
from django.db.migrations import CreateModel
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.operations.base import OperationCategory

from tests.support.installation import MANAGE, Installation

TABLES = """
SELECT t.name, c.name, lower(c.type), c."notnull", c.dflt_value FROM sqlite_master t, pragma_table_info(t.name) c
UNION SELECT t.name, group_concat(c.name), i."unique", i.partial, NULL
FROM sqlite_master t, pragma_index_list(t.name) i, pragma_index_info(i.name) c GROUP BY t.name, i.name
UNION SELECT app, name, NULL, NULL, NULL FROM django_migrations
UNION SELECT codename, name, NULL, NULL, NULL FROM auth_permission
"""


def test_a_new_database_is_what_the_migrations_make(tmp_path_factory):
    def made_by(command):
        gleanery = Installation(tmp_path_factory.mktemp(command))
        gleanery.run(command)
        return sqlite3.connect(gleanery.folder / "home/gleanery.sqlite3").execute(TABLES).fetchall()

    tables = made_by("recipe")
    assert len(tables) > 500
    assert tables == made_by("migrate")


def test_no_migration_runs_code_that_a_new_database_would_miss():
    """One that only changes stored rows can say so with `elidable=True`."""
    own = {app.label for app in apps.get_app_configs() if app.path == str(MANAGE.with_name(app.label))}
    migrations = MigrationLoader(None).disk_migrations
    steps = [step for (app, _), migration in migrations.items() if app in own for step in migration.operations]
    assert any(isinstance(step, CreateModel) for step in steps)
    code = (OperationCategory.PYTHON, OperationCategory.SQL)
    assert not [step for step in steps if step.category in code and not step.elidable]
