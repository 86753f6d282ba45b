import pytest

from config.middleware import hosts

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("host", "status"),
    [("192.168.1.5:8000", 200), ("[fd00::5]:8000", 200), ("Study.local:8000", 200), ("study", 200),
     ("lan.example", 200), ("rebound.example:8000", 400), ("192.168.1.5.rebound.example", 400), ("no such", 400)],
)  # fmt: skip
def test_a_server_that_is_open_to_the_network_answers_only_to_addresses_and_its_own_names(
    client, settings, monkeypatch, host, status
):
    monkeypatch.setattr(hosts.socket, "gethostname", lambda: "STUDY")
    settings.ALLOWED_HOSTS = hosts.on_the_network("lan.example")
    assert client.get("/healthz", headers={"Host": host}).status_code == status


def test_an_unknown_name_is_told_which_setting_to_change(client, caplog):
    reply = client.get("/", headers={"Host": "other.example"})
    assert (reply.status_code, "GLEANERY_URL" in reply.text, caplog.text) == (400, True, "")
