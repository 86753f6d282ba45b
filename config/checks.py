"""System checks. `gleanery check --database default` also tries each server."""

from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core import checks
from django.db import OperationalError, connection

from records.command import database_problem
from records.errors import UserError
lazy from config.celery import app
lazy from search.engines.elastic_client import client, failures_reported


@checks.register("gleanery")
def check_settings(databases: Sequence[str] | None = None, **_: Any) -> list[checks.CheckMessage]:
    problems = list(_wrong_settings())
    if databases and not any(problem.is_serious() for problem in problems):
        problems += [*_wrong_database(), *_silent_broker(), *_silent_engine()]
    return problems


def _wrong_settings() -> Iterator[checks.CheckMessage]:
    if settings.ELASTICSEARCH_URL:
        try:
            client()
        except UserError as error:
            yield checks.Error(str(error), "An address looks like https://host:9200.", id="gleanery.E001")
    elif settings.SEARCH_IS_OPENSEARCH or settings.SEARCH_API_KEY or settings.SEARCH_CA_FILE:
        message = "A search server's settings are given, but ELASTICSEARCH_URL is not, so the embedded index is used."
        yield checks.Warning(message, "Set ELASTICSEARCH_URL, for OpenSearch too.", id="gleanery.W001")


def _wrong_database() -> Iterator[checks.CheckMessage]:
    if connection.vendor != "postgresql":
        return
    try:
        with connection.cursor() as cursor:
            cursor.execute("SHOW server_encoding")
            (encoding,) = cursor.fetchone()
    except OperationalError as error:
        yield checks.Error(database_problem(error), "Is the server running?", id="gleanery.E002")
        return
    if encoding != "UTF8":
        message = f"The database that DATABASE_URL names is encoded in {encoding}, which garbles or refuses Chinese."
        yield checks.Error(message, "Make one with: createdb -E UTF8 -T template0", id="gleanery.E003")


# These two are warnings: the rest goes on without them, and catches up once they are back.
def _silent_broker() -> Iterator[checks.CheckMessage]:
    if not settings.HAS_BROKER:
        return
    with app.connection_for_write() as broker:
        try:
            broker.connect()
        except Exception as error:
            where = urlsplit(settings.CELERY_BROKER_URL).hostname
            message = f"The broker at {where} cannot be used: {error}"
            yield checks.Warning(message, "Check CELERY_BROKER_URL.", id="gleanery.W003")


def _silent_engine() -> Iterator[checks.CheckMessage]:
    if settings.ELASTICSEARCH_URL and (problem := engine_problem()):
        yield checks.Warning(problem, "Check ELASTICSEARCH_URL.", id="gleanery.W004")


def engine_problem() -> str:
    try:
        with failures_reported():
            brisk = client().options(request_timeout=3, max_retries=0)
            brisk.indices.get_alias(index=f"{settings.SEARCH_PREFIX}-*")
    except UserError as error:
        return str(error)
    return ""
