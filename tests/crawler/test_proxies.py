import ssl
from datetime import timedelta

import pytest
import trustme
from django.utils import timezone

from crawler import proxies
from crawler.models import Proxy
from records.errors import UserError
from tests.support.boards import Board, crawl
from tests.support.installation import free_port
from tests.support.proxies import Socks5, http_proxy
from tests.support.web import Reply

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("impatient")]


def scores():
    return [(proxy.successes > 0, proxy.benched_at is not None) for proxy in Proxy.objects.order_by("id")]


def test_proxies_take_turns_and_failing_ones_are_benched(web):
    board = Board(web, 40)
    good = [http_proxy(web, board.server) for _ in range(2)]
    broken = web.serve({"*": Reply(status=502)})
    proxies.add_proxies("\n".join([broken.origin, f"127.0.0.1:{free_port()}", *(each.origin for each in good)]))
    assert crawl(board.recipe(proxy=True)).new == 40
    assert all("Via" in request.headers for request in board.server.log)
    assert min(len(each.log) for each in good) >= 15
    assert len(broken.log) <= 6
    assert scores() == [(False, True), (False, True), (True, False), (True, False)]


@pytest.mark.parametrize("status", [500, 502])
def test_a_sites_own_error_does_not_count_against_a_proxy(web, board, status):
    board.routes["/job/1"] = Reply(status=status)
    proxies.add_proxies("\n".join(http_proxy(web, board.server).origin for _ in range(2)))
    assert crawl(board.recipe(proxy=True)).failed == 1
    assert list(Proxy.objects.values_list("failures", "benched_at")) == [(0, None), (0, None)]


@pytest.mark.parametrize("pool", ["empty", "down"])
def test_with_no_working_proxy_the_crawl_fails_rather_than_go_any_other_way(web, board, monkeypatch, pool):
    system = http_proxy(web, board.server)
    monkeypatch.setenv("http_proxy", system.origin)
    proxies.add_proxies(f"127.0.0.1:{free_port()}" if pool == "down" else "")
    run = crawl(board.recipe(proxy=True))
    assert (run.outcome, run.reason, system.log, board.server.log) == ("down", "no_proxy", [], [])


def test_the_pool_is_used_although_the_environment_names_another_proxy(web, board, monkeypatch):
    system = http_proxy(web, board.server)
    monkeypatch.setenv("http_proxy", system.origin)
    proxies.add_proxies(http_proxy(web, board.server).origin)
    assert (crawl(board.recipe(proxy=True)).new, system.log) == (5, [])


def test_a_password_with_an_at_sign_works_and_is_shown_nowhere(web, board, admin_client, caplog):
    caplog.set_level("DEBUG")
    port = http_proxy(web, board.server, account="me:s3c@ret/#").server_port
    proxies.add_proxies(f"http://me:s3c@ret/#@127.0.0.1:{port}\nhttp://you:s3c@wrong@127.0.0.1:{port}")
    run = crawl(board.recipe(proxy=True))
    assert (run.new, scores()) == (5, [(True, False), (False, True)])
    paths = ["proxy/", f"proxy/{Proxy.objects.first().id}/change/", f"run/{run.id}/change/"]
    pages = [admin_client.get(f"/admin/crawler/{path}").text for path in paths]
    assert "100%" in pages[0]
    assert "s3c" not in "".join(pages) + caplog.text


def test_a_proxy_s_account_may_be_in_chinese(web, board):
    port = http_proxy(web, board.server, account="张三:密码").server_port
    proxies.add_proxies(f"http://张三:密码@127.0.0.1:{port}")
    assert crawl(board.recipe(proxy=True)).new == 5


def test_a_socks5_proxy_with_a_password_resolves_the_name_itself(web, board):
    proxy = Socks5(web, "me:p@ss")
    proxies.add_proxies(f"socks5://me:p%40ss@127.0.0.1:{proxy.port}\nsocks5://you:no@127.0.0.1:{proxy.port}")
    assert crawl(board.recipe(proxy=True, start=[f"http://jobs.test:{board.server.server_port}/list"])).new == 5
    assert set(proxy.names) == {"jobs.test"}
    assert scores() == [(True, False), (False, True)]


@pytest.fixture
def secure(monkeypatch, tmp_path):
    """Makes a test server speak TLS, under an authority that the crawler trusts."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "ca.pem"))

    def wrap(server, name="127.0.0.1"):
        server.tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert(name).configure_cert(server.tls)
        return server.origin.replace("http", "https")

    return wrap


@pytest.mark.parametrize("route", ["direct", "http", "https"])
def test_an_https_site_is_reached_directly_and_through_a_tunnel(web, board, secure, route):
    proxy = web.serve({})
    proxies.add_proxies(secure(proxy) if route == "https" else proxy.origin)
    assert crawl(board.recipe(proxy=route != "direct", start=[f"{secure(board.server)}/list"])).new == 5
    assert {request.method for request in proxy.log} == (set() if route == "direct" else {"CONNECT"})


def test_an_https_sites_secrets_are_never_sent_along_its_http_links(board, secure):
    board.routes["/list"] = f'<li><a href="{board.origin}/job/1">a</a></li>'
    assert crawl(board.recipe(start=[f"{secure(board.server)}/list"], cookies="sid=1")).new == 1


def test_a_certificate_for_another_name_is_refused(board, secure):
    run = crawl(board.recipe(start=[f"{secure(board.server, 'other.test')}/list"]))
    assert (run.outcome, run.reason, board.server.log) == ("down", "certificate", [])


def test_a_benched_proxy_comes_back_once_it_passes_its_check(web, board):
    working, dead = http_proxy(web, board.server).origin, f"127.0.0.1:{free_port()}"
    proxies.add_proxies(f"{working}\n{dead}", check_url=f"{board.origin}/list")
    Proxy.objects.update(benched_at=timezone.now())
    proxies.check_benched()
    assert scores() == [(False, False), (False, True)]


def test_with_no_address_to_check_a_benched_proxy_gets_another_chance_in_time(web, board):
    proxies.add_proxies(http_proxy(web, board.server).origin)
    Proxy.objects.update(benched_at=timezone.now())
    assert crawl(board.recipe(proxy=True)).reason == "no_proxy"
    Proxy.objects.update(benched_at=timezone.now() - timedelta(minutes=6))
    assert crawl(board.recipe(proxy=True)).new == 5


def test_a_list_takes_the_usual_spellings_and_adds_each_proxy_once():
    text = "# mine\n\nA.test:8080\nhttp://a.test:8080/\r\nSOCKS5H://u:p@[::1]:1080\nb.test:3128:u:p:q\n"
    assert proxies.add_proxies(text) == 3
    expected = ["http://a.test:8080", "socks5h://u:p@[::1]:1080", "http://u:p%3Aq@b.test:3128"]
    assert [proxy.url for proxy in Proxy.objects.order_by("id")] == expected


def test_a_bad_line_adds_nothing_and_is_named_by_number_only():
    with pytest.raises(UserError, match=r"^Line 2 ") as refusal:
        proxies.add_proxies("a.test:1\nftp://u:s3cret@b.test:21")
    assert "s3cret" not in str(refusal.value)
    assert not Proxy.objects.exists()


def test_a_long_list_is_stored_in_a_few_statements_and_a_repeated_line_updates(django_assert_max_num_queries):
    proxies.add_proxies("127.0.0.1:1:me:old", check_url="http://127.0.0.1/")
    Proxy.objects.update(benched_at=timezone.now(), successes=3)
    lines = [f"127.0.0.1:{port}:me:new" for port in (*range(1, 501), 500)]
    with django_assert_max_num_queries(15):
        assert proxies.add_proxies("\n".join(lines)) == 499
    kept = Proxy.objects.values_list("password", "benched_at", "successes", "check_url").get(port=1)
    assert kept == ("new", None, 3, "http://127.0.0.1/")
