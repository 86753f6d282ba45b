"""What a web server, a worker and beat each do first."""

import sys

import django
from django.core import checks
from django.core.exceptions import ImproperlyConfigured
from django.db import OperationalError, connection

from records.command import database_problem, prepare_database
from records.errors import UserError
lazy from config import sharing


def start_up(*, uses_index: bool = True) -> None:
    """Create or upgrade the tables, and check the settings. What is wrong ends the process, with one line."""
    try:
        django.setup()
        prepare_database()
        sharing.adopt_secret()
        if uses_index:
            sharing.require_same_time_zone()
            sharing.require_own_index()
        problems = checks.run_checks(tags=["gleanery"], databases=["default"])
    except (ImproperlyConfigured, UserError) as error:
        sys.exit(f"Error: {error}")
    except OperationalError as error:
        sys.exit(f"Error: {database_problem(error)}")
    # A process that goes on to fork must not hand its connection down.
    connection.close()
    for problem in problems:
        print(f"{'Error' if problem.is_serious() else 'Warning'}: {problem.msg} {problem.hint}", file=sys.stderr)
    if any(problem.is_serious() for problem in problems):
        sys.exit(1)
