"""robots.txt, pace, and the bounds of a site."""

import socket
from itertools import pairwise

import pytest

from crawler.crawling import crawl_now
from crawler.fetch import bounds
from crawler.models import Site
from crawler.runs import start_run
from crawler.sites import save_site
from tests.support.boards import Board, crawl, titles
from tests.support.web import Reply

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("impatient")]


def gaps(server):
    return [later.at - earlier.at for earlier, later in pairwise(server.log)]


def redirect(url, status=302):
    return Reply(status=status, headers={"Location": url})


def test_the_longest_rule_in_robots_txt_wins(board):
    board.routes["/robots.txt"] = "User-agent: *\nDisallow: /\nAllow: /list\nAllow: /job/2\n"
    run = crawl(board.recipe())
    assert (sorted(board.asked()), run.failed) == (["/job/2", "/list"], 4)


def test_a_group_for_gleanery_is_obeyed_under_any_user_agent(board):
    board.routes["/robots.txt"] = "User-agent: *\nAllow: /\n\nUser-agent: gleanery\nDisallow: /\n"
    run = crawl(board.recipe(user_agent="Mozilla/5.0"))
    assert (run.outcome, run.reason, board.server.targets) == ("blocked", "robots", [])
    assert board.server.log[0].headers["User-Agent"].startswith("Mozilla/5.0 Gleanery/")


@pytest.mark.parametrize(
    "answer",
    [Reply(status=503), Reply(status=503, headers={"Retry-After": "300"}), Reply("User-agent: *\nAllow: /", cut=True)],
)
def test_a_missing_robots_txt_allows_everything_and_an_unreadable_one_nothing(board, answer):
    assert crawl(board.recipe()).new == 5
    board.asked()
    board.routes["/robots.txt"] = answer
    run = crawl(board.recipe())
    assert (run.outcome, board.asked()) == ("down", [])
    assert "robots.txt" in run.problem


def test_a_redirect_into_a_forbidden_path_is_not_followed(board):
    board.routes |= {"/robots.txt": "User-agent: *\nDisallow: /private", "/job/1": redirect("/private/1")}
    crawl(board.recipe())
    assert "/private/1" not in board.asked()


def test_crawl_delay_outranks_a_shorter_delay(board):
    board.routes["/robots.txt"] = "User-agent: *\nCrawl-delay: 0.3\n"
    crawl(board.recipe(concurrency=8), delay=0)
    assert sum(gaps(board.server)[1:]) >= 0.3 * 5 - 0.15


def test_two_sites_on_one_host_share_its_pace(web):
    board = Board(web, 3)
    runs = [start_run(save_site(board.recipe(name=name, delay=0.2))) for name in "ab"]
    crawl_now(runs)
    assert len(board.server.log) == 10
    assert sum(gaps(board.server)) >= 0.2 * 9 - 0.15


def test_links_and_redirects_stay_within_the_sites_hosts(web, board):
    other = web.serve({"*": "<h1>别处</h1>"})
    links = f"<li><a href={other.origin}/x>x</a><li><a href=file:///etc/hostname>y</a><li><a href=ftp://a/>z</a>"
    board.routes |= {
        "/list": board.listing(1) + links,
        "/job/1": redirect(other.origin),
        "/job/2": redirect("file:///a"),
    }
    run = crawl(board.recipe())
    assert (other.log, titles()) == ([], ["职位3", "职位4", "职位5"])
    assert set(run.failures.values_list("reason", flat=True)) == {"off_site"}


@pytest.mark.parametrize("status", [302, 307])
def test_cookies_and_credentials_never_follow_a_redirect_to_another_host(web, board, status):
    other = web.serve({"/moved": "<h1>别处</h1>"})
    board.routes["/list"] = Reply(board.listing(1), headers={"Set-Cookie": "visit=1"})
    board.routes["/job/1"] = redirect(f"{other.origin}/moved", status)
    headers = {"Authorization": "Bearer t", "X-Key": "k", "Accept-Language": "zh"}
    crawl(board.recipe(hosts=[other.origin], cookies="id=7", headers=headers))
    assert "别处" in titles()
    own, foreign = board.server.log[-1].headers, other.log[-1].headers
    assert (own["Cookie"], own["Authorization"], own["X-Key"]) == ("visit=1; id=7", "Bearer t", "k")
    assert [foreign[name] for name in ("Cookie", *headers)] == [None, None, None, "zh"]


@pytest.fixture
def dns(monkeypatch):
    """A stand-in resolver: each name gives its answers in turn, and then repeats the last. Only loopback is dialled."""
    answers, real_lookup, real_connect = {}, socket.getaddrinfo, socket.socket.connect

    def lookup(name, *arguments, **options):
        queue = answers.get(name, [name])
        options["flags"] = socket.AI_NUMERICHOST
        return real_lookup(queue.pop(0) if len(queue) > 1 else queue[0], *arguments, **options)

    def connect(self, address):
        assert address[0] == "127.0.0.1"
        real_connect(self, address)

    monkeypatch.setattr(socket, "getaddrinfo", lookup)
    monkeypatch.setattr(socket.socket, "connect", connect)
    return answers


def test_a_public_site_whose_name_turns_private_is_refused_then_and_later(board, dns):
    dns["jobs.test"] = ["198.18.0.9", "127.0.0.1"]
    recipe = board.recipe(start=[f"http://jobs.test:{board.server.server_port}/list"])
    assert [crawl(recipe).reason for _ in range(2)] == ["private", "private"]
    assert (board.server.log, Site.objects.get().intranet) == ([], False)


def test_an_intranet_site_that_the_admin_typed_works(board, dns):
    dns["jobs.corp.test"] = ["127.0.0.1"]
    assert crawl(board.recipe(start=[f"http://jobs.corp.test:{board.server.server_port}/list"])).new == 5
    assert board.server.log[0].headers["Host"] == f"jobs.corp.test:{board.server.server_port}"


@pytest.mark.parametrize(
    ("address", "from_public", "from_intranet"),
    [
        ("93.184.216.34", True, True), ("198.18.3.4", True, True), ("198.19.255.1", True, True),
        ("127.0.0.1", False, True), ("10.0.0.1", False, True), ("100.64.0.1", False, True), ("0.0.0.0", False, True),
        ("::1", False, True), ("::ffff:192.168.0.1", False, True), ("fd00::1", False, True),
        ("169.254.0.1", False, False), ("fe80::1", False, False),
    ],
)  # fmt: skip
def test_which_addresses_a_site_may_reach(address, from_public, from_intranet):
    assert [bounds.is_allowed(address, intranet=each) for each in (False, True)] == [from_public, from_intranet]


def test_a_crawl_delay_of_over_a_day_is_a_block(board):
    board.routes["/robots.txt"] = "User-agent: *\nCrawl-delay: 1e30"
    assert (crawl(board.recipe()).outcome, board.asked()) == ("blocked", [])
