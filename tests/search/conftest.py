import uuid

import pytest


@pytest.fixture
def opensearch(opensearch_server, settings):
    """Search runs on OpenSearch, under a prefix of this test's own."""
    from search.engines.elastic_client import client

    settings.ELASTICSEARCH_URL, settings.SEARCH_IS_OPENSEARCH = opensearch_server.url, True
    settings.SEARCH_PREFIX = prefix = f"test{uuid.uuid4().hex[:8]}"
    indices = client().indices
    yield opensearch_server
    for name in indices.get_alias(index=f"{prefix}-*").body:
        indices.delete(index=name)


@pytest.fixture(params=["embedded", pytest.param("opensearch", marks=pytest.mark.cluster)])
def engine(request, settings):
    """Runs a test once on each engine."""
    if request.param == "opensearch":
        request.getfixturevalue("opensearch")
    else:
        settings.ELASTICSEARCH_URL = ""
    return request.param
