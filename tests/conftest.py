import os

import pytest
from django.utils import translation
from hypothesis import settings as hypothesis_settings

from tests.cluster.fixtures import opensearch_server, postgresql_server, redis_server  # noqa: F401
from tests.support.browser import chromium, page  # noqa: F401
from tests.support.installation import Installation
from tests.support.web import Web

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")
# Playwright keeps an event loop running in the test's thread, which Django mistakes for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"


@pytest.fixture(autouse=True)
def home(settings, tmp_path_factory):
    """An empty data folder, and so an empty index, for each test."""
    settings.HOME = tmp_path_factory.mktemp("home")
    settings.MEDIA_ROOT = settings.HOME / "uploads"
    return settings.HOME


@pytest.fixture(autouse=True)
def language():
    """A request leaves its language active."""
    yield
    translation.deactivate()


@pytest.fixture
def web():
    with Web() as servers:
        yield servers


@pytest.fixture
def gleanery(tmp_path_factory):
    """The product as a user runs it: real processes on their own data folder."""
    return Installation(tmp_path_factory.mktemp("installation"))
