"""The `gleanery` command."""

import io
import os
import sys
lazy from importlib.metadata import distributions

import django
lazy from django.core.exceptions import ImproperlyConfigured
lazy from django.core.management import execute_from_command_line, get_commands, load_command_class

from records.processes import tune
lazy from config.starting import start_up

# Other packages' commands that the manual names. They need the tables, and do not make them.
BORROWED = ("changepassword", "createsuperuser", "axes_reset")


def main() -> None:
    # Output sent to a file would be in the locale's encoding, which on Windows lacks Chinese or emoji.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    tune()
    try:
        _run(sys.argv[1] if len(sys.argv) > 1 else "help", sys.argv[2:])
    except ImproperlyConfigured as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _run(name: str, rest: list[str]) -> None:
    if name in ("version", "--version"):
        print(next((found.version for found in distributions(name="gleanery")), "Not installed: see pyproject.toml."))
    elif name in ("help", "--help", "-h") and not rest:
        print(_overview())
    else:
        if name in BORROWED:
            start_up(uses_index=False)
        execute_from_command_line()


def _overview() -> str:
    """Django's own list would bury these among fifty that are for developers."""
    django.setup()
    apps = get_commands()
    own = sorted(name for name, app in apps.items() if not app.startswith(("django", "axes")))
    lines = [f"  {name:16} {load_command_class(apps[name], name).help}" for name in (*own, *BORROWED)]
    return "\n".join(["usage: gleanery COMMAND [--help]", "", *lines, "", "Start with `gleanery serve`."])
