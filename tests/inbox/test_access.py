import pytest

from inbox.models import SavedSearch, Token
from tests.support.readers import PASSWORD, Reader, job, texts
from tests.support.records import add

pytestmark = pytest.mark.django_db
READABLE = ["/jobs/", "/jobs/1/", "/jobs/download.csv", "/letters/"]
API = ["/api/jobs", "/api/jobs/1", "/api/jobs/suggestions?q=a", "/api/openapi.json"]
PERSONAL = ["/jobs/lists/", "/jobs/save/", "/jobs/read/", "/jobs/1/mark/", "/account/", "/saved/1/"]


@pytest.fixture(autouse=True)
def record(db):
    return add("job", job("会计"))[0]


def make_token(reader):
    return {"Authorization": "Bearer " + texts(reader.look_after("/account/", name="script"), "#secret")[0]}


def test_a_stranger_gets_the_sign_in_page_or_401():
    stranger = Reader()
    assert all(stranger.get(path).url.startswith("/login/?next=") for path in READABLE + PERSONAL)
    assert {stranger.get(path).status_code for path in API} == {401}


def test_a_public_installation_lets_strangers_read_and_no_more(settings):
    settings.PUBLIC, stranger = True, Reader()
    assert {stranger.get(path).status_code for path in READABLE + API} == {200}
    assert all(stranger.post(path).url.startswith("/login/") for path in PERSONAL)
    assert stranger.get("/api/jobs?show=starred").status_code == 400
    assert not stranger.look().css(".marks")


def test_a_token_reads_the_api_as_its_user_until_it_is_revoked(reader, record):
    reader.mark(record, starred=True)
    headers, program = make_token(reader), Reader()
    assert program.get("/api/jobs?show=starred", headers=headers).json()["total"] == 1
    assert program.get("/account/", headers=headers).status_code == 302
    secret = headers["Authorization"].split()[1]
    assert secret not in reader.get("/account/").text + str(Token.objects.values())
    reader.post(f"/account/tokens/{Token.objects.get().id}/revoke/")
    assert program.get("/api/jobs", headers=headers).status_code == 401


def test_switching_an_account_off_ends_its_tokens_and_feeds(reader):
    headers, feed = make_token(reader), f"/feeds/{reader.save().feed_key}.atom"
    reader.user.is_active = False
    reader.user.save()
    assert (Reader().get("/api/jobs", headers=headers).status_code, Reader().get(feed).status_code) == (401, 404)


def test_one_user_never_sees_or_changes_what_is_another_s(reader, record):
    reader.mark(record, read=True, starred=True, hidden=True)
    reader.post("/jobs/lists/", {"exclude": "会计"})
    make_token(reader)
    search, other = reader.save(), Reader("other", is_staff=True, is_superuser=True)
    assert (other.titles(show="unread"), other.titles(show="starred")) == (["会计"], [])
    assert not other.look().css("#saved")
    assert "script" not in texts(other.look("/account/"), "td")
    paths = [f"/saved/{search.id}/{end}" for end in ("", "delete/", "renew/")]
    assert {other.post(path).status_code for path in [*paths, f"/account/tokens/{Token.objects.get().id}/revoke/"]} == {
        404
    }
    assert SavedSearch.objects.get().feed_key == search.feed_key


def test_a_reader_cannot_reach_the_admin(reader):
    for path in ("/admin/", "/admin/inbox/channel/add/", "/admin/crawler/site/"):
        assert reader.get(path).url.startswith("/admin/login/")


def test_the_admin_refuses_a_channel_that_apprise_does_not_know(reader):
    admin = Reader("admin", is_staff=True, is_superuser=True)
    page = admin.look_after("/admin/inbox/channel/add/", name="Team", url="nonsense", users=reader.user.id)
    assert texts(page, ".errorlist") == ["Apprise does not understand this address."]


@pytest.mark.parametrize("path", ["/login/", "/admin/login/"])
def test_ten_wrong_passwords_stop_sign_in_for_that_name(reader, path):
    admin, guesser = Reader("admin", is_staff=True), Reader()
    for _ in range(10):
        guesser.post(path, {"username": admin.user.username, "password": "wrong"})
    reply = Reader().post("/login/", {"username": admin.user.username, "password": PASSWORD})
    assert (reply.status_code, "Too many attempts" in reply.text) == (429, True)
    assert Reader().post("/login/", {"username": "reader", "password": PASSWORD}).status_code == 302


def test_a_reader_changes_password(reader):
    new = "another long one"
    reader.post("/account/password/", {"old_password": PASSWORD, "new_password1": new, "new_password2": new})
    reader.user.refresh_from_db()
    assert reader.user.check_password(new)


def test_the_language_follows_the_browser_until_one_is_chosen(reader):
    chinese = {"Accept-Language": "zh-CN,zh;q=0.9"}
    assert '<html lang="zh-hans">' in reader.get("/jobs/", headers=chinese).text
    reader.post("/language/", {"language": "en"})
    assert '<html lang="en">' in reader.get("/jobs/", headers=chinese).text


def test_pages_allow_only_their_own_scripts_and_ask_not_to_be_indexed(reader):
    reply = reader.get("/jobs/")
    assert "default-src 'self'" in reply["Content-Security-Policy"]
    assert reply["X-Robots-Tag"] == "noindex"
