"""Servers that start when a test first needs one."""

import pytest

from tests.cluster import servers


@pytest.fixture(scope="session")
def opensearch_server():
    with servers.OpenSearch(short_lived=True) as server:
        yield server


@pytest.fixture(scope="session")
def postgresql_server():
    with servers.PostgreSQL() as server:
        yield server


@pytest.fixture
def redis_server():
    with servers.Redis() as server:
        yield server
