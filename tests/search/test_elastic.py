import base64
import json
import os
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from jobs.models import Job
from records import outbox
from records.models import Outbox
from search import fields, finding, sync
from search.engines import engine
from search.errors import Unavailable
from tests.search.stock import JOBS, every_group, jobs, stock, titles
from tests.support.installation import free_port

pytestmark = pytest.mark.django_db


def test_while_the_server_is_away_writes_go_on_and_search_says_so(settings, caplog):
    settings.ELASTICSEARCH_URL = f"http://me:secret@127.0.0.1:{free_port()}"
    stock({})
    stock({})
    with pytest.raises(Unavailable, match="does not answer"):
        finding.search(jobs())
    assert (Job.objects.count(), Outbox.objects.count()) == (2, 2)
    assert len(caplog.records) == 1
    assert "secret" not in caplog.text


def test_a_wrong_address_is_named(settings):
    settings.ELASTICSEARCH_URL = "localhost"
    with pytest.raises(Unavailable, match="ELASTICSEARCH_URL"):
        finding.count(jobs())


def test_a_forked_worker_does_not_share_its_parent_s_connections(settings, monkeypatch):
    from search.engines.elastic_client import client

    settings.ELASTICSEARCH_URL = f"http://127.0.0.1:{free_port()}"
    parents = client()
    assert client() is parents
    monkeypatch.setattr(os, "getpid", lambda: 0)
    assert client().transport is not parents.transport


@pytest.fixture
def guarded(tmp_path):
    """Stands in for a server with security on, which conda-forge's build lacks. It answers only a count."""
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*make.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            known = ["ApiKey k3y", f"Basic {base64.b64encode(b'me:p@ss').decode()}"]
            body = json.dumps({"hits": {"total": {"value": 7}}}).encode()
            self.send_response(200 if self.headers["Authorization"] in known else 401)
            self.send_header("Content-Type", "application/vnd.elasticsearch+json;compatible-with=9")
            self.send_header("X-Elastic-Product", "Elasticsearch")
            self.end_headers()
            self.wfile.write(body)

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"127.0.0.1:{server.server_port}", str(certificate)
        server.shutdown()


@pytest.mark.cluster
def test_tls_passwords_and_api_keys_work(settings, guarded):
    address, certificate = guarded
    settings.ELASTICSEARCH_URL, settings.SEARCH_IS_OPENSEARCH = f"https://{address}", False
    with pytest.raises(Unavailable, match="certificate is not trusted"):
        finding.count(jobs())
    settings.SEARCH_CA_FILE = certificate
    with pytest.raises(Unavailable, match="refused the password"):
        finding.count(jobs())
    settings.SEARCH_API_KEY = "k3y"
    assert finding.count(jobs()) == 7
    settings.ELASTICSEARCH_URL, settings.SEARCH_API_KEY = f"https://me:p%40ss@{address}", ""
    assert finding.count(jobs()) == 7


@pytest.mark.cluster
def test_the_index_catches_up_after_an_outage(opensearch):
    stock({"title": "之前"})
    opensearch.stop(kill=True)
    try:
        stock({"title": "期间"})
        with pytest.raises(Unavailable):
            finding.count(jobs())
    finally:
        opensearch.start()
    outbox.drain()
    assert titles() == ["期间", "之前"]


@pytest.mark.cluster
def test_shards_are_a_setting_and_a_deleted_index_comes_back(opensearch, settings):
    from search.engines.elastic_client import client

    def indexes():
        return client().indices.get_settings(index=f"{settings.SEARCH_PREFIX}-*").body

    settings.SEARCH_SHARDS = 3
    ids = stock({}, {})
    client().indices.delete(index=next(iter(indexes())))
    ids += stock({})
    assert every_group() == ids
    sync.rebuild(JOBS)
    assert [index["settings"]["index"]["number_of_shards"] for index in indexes().values()] == ["3"]


@pytest.mark.cluster
def test_an_installation_leaves_the_index_of_another_on_the_same_server_alone(opensearch, monkeypatch):
    stock({})
    with monkeypatch.context() as patch:
        patch.setattr(fields, "_birth", lambda database: "another day")
        sync.rebuild(JOBS)
    assert engine().is_built(JOBS)


@pytest.mark.cluster
def test_opensearch_taken_for_elasticsearch_gets_a_hint(opensearch, settings, caplog):
    settings.SEARCH_IS_OPENSEARCH = False
    with pytest.raises(Unavailable, match="GLEANERY_OPENSEARCH"):
        finding.count(jobs())
    stock({})
    assert "GLEANERY_OPENSEARCH" in caplog.text
