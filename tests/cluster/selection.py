"""A pytest plug-in that leaves out the tests which would run just as they do with no server."""

import pytest

DATABASE_FIXTURES = {"db", "transactional_db", "live_server"}


def needs_a_server(item):
    marks = {mark.name for mark in item.iter_markers()}
    return bool(marks & {"cluster", "django_db"} or DATABASE_FIXTURES.intersection(item.fixturenames))


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    config.hook.pytest_deselected(items=[item for item in items if not needs_a_server(item)])
    items[:] = filter(needs_a_server, items)
