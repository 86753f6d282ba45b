"""Reads settings from environment variables, and stops start-up when one is wrong."""

import os
import re
import secrets
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import dj_database_url
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock
from platformdirs import user_data_path


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def words(name: str) -> list[str]:
    return text(name).replace(",", " ").split()


def flag(name: str) -> bool:
    value = text(name, "false").lower()
    if value not in ("true", "1", "yes", "on", "false", "0", "no", "off"):
        raise ImproperlyConfigured(f"{name} must be true or false, not {value!r}.")
    return value in ("true", "1", "yes", "on")


def number(name: str, default: int, *, least: int = 1) -> int:
    value = text(name, str(default))
    if not value.isdecimal() or int(value) < least:
        raise ImproperlyConfigured(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return int(value)


def time_zone(name: str, default: str) -> str:
    value = text(name, default)
    try:
        return ZoneInfo(value).key
    except ZoneInfoNotFoundError, ValueError, OSError:
        raise ImproperlyConfigured(f"{name} must name a time zone such as {default}, not {value!r}.") from None


def data_folder(name: str) -> Path:
    folder = Path(text(name) or user_data_path("gleanery", appauthor=False)).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot create {folder} ({error.strerror}). Set {name} to a writable folder."
        ) from None
    # Unless it holds something already, and so may have other uses.
    with suppress(OSError):
        if not any(folder.iterdir()):
            folder.chmod(0o700)
    return folder


def make_private(path: Path) -> None:
    """SQLite would make its file readable by all. It gives its log the mode that the file has."""
    with suppress(OSError):
        path.touch(mode=0o600, exist_ok=False)


def existing_path(name: str) -> str:
    if text(name) and not Path(text(name)).exists():
        raise ImproperlyConfigured(f"{name} names {text(name)}, which does not exist.")
    return text(name)


def index_prefix(name: str, default: str) -> str:
    value = text(name, default)
    if not re.fullmatch(r"[a-z0-9][a-z0-9_.-]{0,99}", value):
        raise ImproperlyConfigured(f"{name} must be lower-case letters, digits, _ and -, not {value!r}.")
    return value


def address(name: str, default: str, schemes: tuple[str, ...], example: str) -> str:
    value = text(name, default)
    try:
        parts = urlsplit(value)
        is_right = parts.scheme in schemes and parts.port != 0 and (parts.hostname or "http" not in parts.scheme)
    except ValueError:
        is_right = False
    if value and not is_right:
        # The value is not quoted, as it may hold a password.
        raise ImproperlyConfigured(f"{name} must look like {example}, with any / ? or # in a password percent-encoded.")
    return value


def site_address(name: str, default: str) -> str:
    value = address(name, default, ("http", "https"), "https://gleanery.example.com").rstrip("/")
    parts = urlsplit(value)
    if parts.path or parts.query or parts.fragment or parts.username:
        raise ImproperlyConfigured(f"{name} must end with the host or port: Gleanery cannot be served under a path.")
    return f"{parts.scheme}://{parts.netloc.lower()}"


def postgresql(name: str) -> dict[str, Any] | None:
    url = address(name, "", ("postgres", "postgresql"), "postgres://user:password@host:5432/gleanery")
    if not url:
        return None
    _require("psycopg", name)
    database: dict[str, Any] = dict(dj_database_url.parse(url, conn_health_checks=True))
    if not database["NAME"]:
        raise ImproperlyConfigured(f"{name} must end with the name of a database, such as /gleanery.")
    # Left alone, a process waits for minutes on a server that is unreachable, and for hours on one that has vanished.
    patience = {"connect_timeout": 10, "keepalives_idle": 30, "keepalives_interval": 10, "keepalives_count": 3}
    return database | {"OPTIONS": patience | database.get("OPTIONS", {})}


def broker(name: str) -> str:
    url = address(name, "", ("memory", "redis", "rediss", "redis+socket"), "redis://host:6379/0")
    if not url.lower().startswith("redis"):
        return "memory://"
    _require("redis", name)
    return url


def _require(module: str, name: str) -> None:
    if not find_spec(module):
        raise ImproperlyConfigured(f"{name} needs the package {module}. In the checkout, run: pip install '.[cluster]'")


def stored_secret(path: Path) -> str:
    """The secret in this file, made on first use."""
    if not path.exists():
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                _write_secret(path, secrets.token_urlsafe(50))
    return path.read_text(encoding="ascii").strip()


def replace_secret(path: Path, secret: str) -> None:
    if stored_secret(path) != secret:
        with FileLock(path.with_suffix(".lock")):
            _write_secret(path, secret)


def _write_secret(path: Path, secret: str) -> None:
    fresh = path.with_suffix(".new")
    fresh.touch(mode=0o600)
    fresh.write_text(secret, encoding="ascii")
    fresh.replace(path)
