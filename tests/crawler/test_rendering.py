import pytest

from tests.support.boards import crawl, titles
from tests.support.web import Reply

pytestmark = pytest.mark.django_db

APP = """<link rel=stylesheet href=/look.css><img src=/logo.png><ul id=posts></ul><button onclick=load()>更多</button>
<script src="OTHER/tracker.js"></script><script>
fetch("/private/stats").catch(() => {});
new WebSocket("OTHER/live".replace("http", "ws"));
let page = 0;
async function load() {
  const {rows, more} = await (await fetch("/rows?page=" + ++page)).json();
  posts.innerHTML = rows.map(n => `<li><a href="/job/${n}">职位${n}</a>`).join("");
  document.querySelector("button").disabled = !more;
}
load();
</script>"""
LOOK = "@font-face {font-family: f; src: url(/f.woff)} a {font-family: f}"


@pytest.fixture
def app(web):
    other = web.serve({"*": ""})
    server = web.serve({
        "/robots.txt": "User-agent: *\nDisallow: /private",
        "/app": APP.replace("OTHER", other.origin),
        "/look.css": Reply(LOOK, headers={"Content-Type": "text/css"}),
        "/rows": lambda request: {"rows": [int(request.params["page"])], "more": request.params["page"] != "3"},
        "*": "<h1></h1><script>document.querySelector('h1').textContent = '详情' + location.pathname.at(-1)</script>",
    })  # fmt: skip
    server.other = other
    rules = {"item": "li", "link": "a", "click": "button", "fields": {"title": "a"}}
    server.recipe = {"name": "app", "kind": "job", "start": [f"{server.origin}/app"], "delay": 0, "render": True}
    server.recipe["list"] = rules
    return server


@pytest.mark.browser
def test_a_scripted_list_is_clicked_through_under_the_rules_of_any_crawl(app):
    assert crawl(app.recipe).outcome == "complete"
    assert titles() == ["职位1", "职位2", "职位3"]
    assert sorted(app.targets) == ["/app", "/look.css", "/rows?page=1", "/rows?page=2", "/rows?page=3"]
    assert all("Gleanery" in request.headers["User-Agent"] for request in app.log)
    assert app.other.log == []


@pytest.mark.browser
def test_records_pages_are_rendered_too(app):
    crawl(app.recipe | {"detail": {"fields": {"title": "h1"}}})
    assert titles() == ["详情1", "详情2", "详情3"]


@pytest.mark.browser
@pytest.mark.usefixtures("impatient")
def test_a_list_whose_data_fails_to_arrive_has_not_ended(app):
    app.routes["/rows?page=2"] = Reply(status=500)
    run = crawl(app.recipe)
    assert (run.outcome, run.reason, titles()) == ("down", "server_error", ["职位1"])


def test_with_no_browser_the_run_says_what_to_install(app, settings):
    settings.CHROMIUM = "no-such-browser"
    run = crawl(app.recipe)
    assert (run.outcome, run.reason) == ("broken", "no_browser")
    assert "GLEANERY_CHROMIUM" in run.problem
