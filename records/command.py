"""What every command shares: a ready database, and mistakes reported in one line."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.core.management.sql import emit_post_migrate_signal
from django.db import DatabaseError, OperationalError, connection
from django.db.migrations.recorder import MigrationRecorder
from filelock import FileLock

from records.errors import UserError
from records.hashing import hash64


class Command(BaseCommand):
    # Django's checks import every view and admin class, which would double the start-up time.
    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--version", "--verbosity", "--settings", "--pythonpath", "--traceback", "--no-color", "--force-color",
    }  # fmt: skip

    def execute(self, *args: Any, **options: Any) -> Any:
        self.stderr.style_func = None
        try:
            prepare_database()
            return super().execute(*args, **options)
        except UserError as error:
            raise CommandError(str(error)) from error
        except OperationalError as error:
            raise CommandError(database_problem(error)) from error
        except OSError as error:
            raise CommandError(f"{error.filename or 'Cannot go on'}: {error.strerror or error}") from error


def prepare_database() -> None:
    """Create or upgrade the tables, if any migration on disk has not been applied."""
    if not _is_current():
        with _migration_lock():
            if not connection.introspection.table_names():
                _create_tables()
            elif not _is_current():
                call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def terminal_safe(line: str) -> str:
    """A site chooses its own addresses and texts, and must not get to steer the terminal."""
    return "".join(char if char.isprintable() else " " for char in line)


def database_problem(error: Exception) -> str:
    named = " that DATABASE_URL names" if settings.DATABASE_URL else ""
    first_line = str(error).partition("\n")[0]
    return f"The database{named} cannot be used: {first_line}"


@contextmanager
def _migration_lock() -> Iterator[None]:
    if connection.vendor != "postgresql":
        with FileLock(settings.HOME / "migrate.lock"):
            yield
        return
    # The others may be on other machines.
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [hash64("migrate")])
    try:
        yield
    finally:
        connection.close()


def _create_tables() -> None:
    """As the models stand. Replaying every migration of every app would hold up a first command for a second more."""
    recorded: Any = MigrationRecorder.Migration
    with connection.schema_editor() as editor:
        for model in [recorded, *apps.get_models()]:
            if model._meta.can_migrate(connection):
                editor.create_model(model)
        recorded.objects.bulk_create(recorded(app=app, name=name) for app, name in sorted(_migrations()))
        emit_post_migrate_signal(verbosity=0, interactive=False, db=connection.alias)


def _migrations() -> set[tuple[str, str]]:
    # By name only: loading the migration graph takes longer than most commands do.
    return {
        (app.label, file.stem) for app in apps.get_app_configs() for file in Path(app.path).glob("migrations/[0-9]*.py")
    }


def _is_current() -> bool:
    connection.ensure_connection()
    try:
        return _migrations() <= set(MigrationRecorder(connection).migration_qs.values_list("app", "name"))
    except DatabaseError:
        return False
