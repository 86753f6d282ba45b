"""Copies the stored reports into a MySQL, MariaDB or PostgreSQL database."""

import re
from contextlib import closing
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any
from urllib.parse import parse_qsl, unquote

from jobs.models import JobCount, ReportRow
from jobs.reports.computing import REPORTS
from records import bulk
from records.errors import UserError

CONNECT_SECONDS = 15
# The password runs to the last @, so that one with an unescaped / or # is never taken for the host, and shown.
_URL = re.compile(
    r"(?P<scheme>mysql|mariadb|postgres|postgresql)(?:\+\w+)?://(?:(?P<user>[^:]*?)(?::(?P<password>.*))?@)?"
    r"(?P<host>[\w.-]+|\[[0-9a-f:]+\])(?::(?P<port>\d{1,5}))?/(?P<database>[^/?@]+)(?:\?(?P<options>[^@]*))?",
    re.IGNORECASE | re.DOTALL,
)
_OPTIONS = {"pymysql": ("ssl_ca",), "psycopg": ("sslmode", "sslrootcert")}
_TYPES = {"DateField": "DATE", "BigIntegerField": "BIGINT", "FloatField": "DOUBLE PRECISION", "TextField": "TEXT"}


@dataclass(frozen=True)
class Target:
    driver: str
    # For messages.
    name: str
    arguments: dict[str, Any] = field(repr=False)


def target_of(url: str) -> Target:
    """No message repeats the address, which holds a password."""
    if not (parts := _URL.fullmatch(url.strip())) or int(parts["port"] or 0) > 65535:
        raise UserError("Set GLEANERY_PUBLISH_URL to mysql://USER:PASSWORD@HOST:3306/DATABASE, or postgresql://…")
    driver = "psycopg" if parts["scheme"].lower().startswith("postgres") else "pymysql"
    options: dict[str, Any] = dict(parse_qsl(parts["options"] or ""))
    if not set(options) <= set(_OPTIONS[driver]):
        raise UserError(f"After the ?, this address can have only: {', '.join(_OPTIONS[driver])}.")
    database, password = unquote(parts["database"]), unquote(parts["password"] or "")
    if driver == "psycopg":
        options |= {"dbname": database, "password": password, "client_encoding": "utf8"}
    else:
        # Given text, PyMySQL would send the password as Latin-1.
        options |= {"database": database, "password": password.encode(errors="replace")}
        options |= {"ssl_verify_cert": True, "ssl_verify_identity": True} if "ssl_ca" in options else {}
    options |= {
        "host": parts["host"].strip("[]"),
        "port": int(parts["port"] or 0),
        "user": unquote(parts["user"] or ""),
    }
    arguments = {name: value for name, value in options.items() if value}
    return Target(driver, f"{database} on {parts['host']}", arguments)


def publish(target: Target) -> int:
    """Replaces every stored day there, in one transaction, and leaves other days alone. Returns how many days."""
    try:
        driver = import_module(target.driver)
    except ImportError:
        raise UserError(
            f"Publishing there needs {target.driver}. In the checkout, run: pip install '.[publish]'"
        ) from None
    days = list(JobCount.objects.values_list("process_date", flat=True))
    try:
        with closing(driver.connect(**target.arguments, connect_timeout=CONNECT_SECONDS)) as connection:
            cursor = connection.cursor()
            # All before any row, since MySQL commits at each CREATE.
            for name, report in REPORTS.items():
                cursor.execute(_definition(name, report.model, target))
            for name, report in REPORTS.items():
                columns = list(_columns(report.model))
                for chunk in bulk.chunks(days, 30):
                    cursor.execute(f"DELETE FROM {name} WHERE process_date IN ({_places(chunk)})", chunk)
                    rows = report.model._default_manager.filter(process_date__in=chunk).order_by("id")
                    adding = f"INSERT INTO {name} ({', '.join(columns)}) VALUES ({_places(columns)})"
                    cursor.executemany(adding, list(rows.values_list(*columns)))
            connection.commit()
    except (driver.Error, UnicodeError) as error:
        cause = str(error.args[-1] if error.args else error).strip().partition("\n")[0]
        raise UserError(f"Nothing was published to {target.name}: {cause}") from None
    return len(days)


def _columns(model: type[ReportRow]) -> dict[str, str]:
    return {column.name: _TYPES[column.get_internal_type()] for column in model._meta.fields if not column.primary_key}


def _definition(name: str, model: type[ReportRow], target: Target) -> str:
    columns = ", ".join(f"{column} {type_}" for column, type_ in _columns(model).items())
    # The server's defaults may hold no Chinese, and take Java and JAVA for one tag.
    tail = " ENGINE=InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin" if target.driver == "pymysql" else ""
    return f"CREATE TABLE IF NOT EXISTS {name} ({columns}){tail}"


def _places(values: list[Any]) -> str:
    return ", ".join(["%s"] * len(values))
