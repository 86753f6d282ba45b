"""The connection to Elasticsearch or OpenSearch, and its errors as ours."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _
from elastic_transport import HttpHeaders, TransportError, Urllib3HttpNode
from elasticsearch import ApiError, Elasticsearch
from elasticsearch.helpers import BulkIndexError

from search.engines import TooManyBuckets
from search.errors import NoIndex, Unavailable

# It would log a traceback for each attempt. `failures_reported` says the same in one line.
logging.getLogger("elastic_transport").setLevel(logging.ERROR)


class OpenSearchNode(Urllib3HttpNode):
    """OpenSearch knows neither the client's own media types, nor the header that the client looks for in a reply."""

    def perform_request(self, method: str, target: str, body: Any = None, headers: Any = None, **options: Any) -> Any:  # type: ignore[override]
        headers = HttpHeaders(headers or {})
        for name in ("accept", "content-type"):
            if name in headers:
                headers[name] = "application/x-ndjson" if "ndjson" in headers[name] else "application/json"
        reply = super().perform_request(method, target, body, headers, **options)
        reply.meta.headers["x-elastic-product"] = "Elasticsearch"
        return reply


def client() -> Elasticsearch:
    """One for each process: Celery forks its children after the start-up check, and they would share its socket."""
    given = settings.ELASTICSEARCH_URL, settings.SEARCH_IS_OPENSEARCH, settings.SEARCH_API_KEY, settings.SEARCH_CA_FILE
    return _client(os.getpid(), *given)


@cache
def _client(process: int, urls: str, is_opensearch: bool, api_key: str, ca_file: str) -> Elasticsearch:
    options: dict[str, Any] = {"request_timeout": 20, "max_retries": 2}
    options |= {"node_class": OpenSearchNode} if is_opensearch else {}
    options |= {"api_key": api_key} if api_key else {}
    options |= {"ca_certs": ca_file} if ca_file else {}
    try:
        return Elasticsearch([url.strip() for url in urls.split(",")], **options)
    except (ValueError, OSError, TransportError) as error:
        # The address itself is not quoted, as it may hold a password.
        problem = _("ELASTICSEARCH_URL or GLEANERY_SEARCH_CA_FILE cannot be used: %(cause)s")
        raise Unavailable(problem % {"cause": error}) from None


@contextmanager
def failures_reported() -> Iterator[None]:
    try:
        yield
    except (ApiError, TransportError, BulkIndexError) as error:
        details = str(error.errors[:1] if isinstance(error, BulkIndexError) else getattr(error, "body", ""))
        if "index_not_found_exception" in details:
            raise NoIndex from error
        if "too_many_buckets_exception" in details:
            raise TooManyBuckets from error
        raise Unavailable(_("Search is unavailable: %(cause)s.") % {"cause": _cause(error, details)}) from error


def _cause(error: Exception, details: str) -> str:
    """Readers see this, so it names no host and no account."""
    if isinstance(error, TransportError):
        if type(error).__name__ == "TlsError":
            return _("the search server's certificate is not trusted (see GLEANERY_SEARCH_CA_FILE)")
        return _("the search server does not answer")
    if isinstance(error, BulkIndexError):
        return _("the search server refused an entry, %(reason)s") % {"reason": details[:300]}
    assert isinstance(error, ApiError)
    if error.status_code in (401, 403):
        return _("the search server refused the password or API key")
    if "media_type_header_exception" in details or "Content-Type header" in details or error.status_code < 300:
        return _("the search server is not Elasticsearch 9 (for OpenSearch, set GLEANERY_OPENSEARCH=true)")
    return _("the search server answered %(status)d, %(reason)s") % {
        "status": error.status_code,
        "reason": error.message[:100],
    }
