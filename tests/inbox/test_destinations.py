"""Setting up where digests go, in the browser and with no restart."""

import pytest

from inbox.admin import ChannelForm
from inbox.models import Channel
from records.models.mail import MailServer
from tests.support.readers import Reader

pytestmark = pytest.mark.usefixtures("db")


@pytest.fixture
def admin():
    return Reader("admin", is_staff=True, is_superuser=True)


def test_a_mailbox_is_saved_only_once_a_test_message_has_gone_out(admin, mailbox):
    form = {"address": "me@example.com", "host": "127.0.0.1", "port": MailServer.objects.get().port}
    admin.post("/account/mail/", {"remove": ""})
    search = admin.save()
    link = admin.look(f"/saved/{search.id}/").css(".banner a::attr(href)").get()
    assert "refused the password" in admin.post(link, form | {"password": "wrong"}).text
    form["password"] = "code"
    mailbox.answer = "550 Not today"
    assert "Not today" in admin.post(link, form).text
    assert not MailServer.objects.exists()
    mailbox.answer = "250 OK"
    assert admin.post(link, form).url == f"/saved/{search.id}/"
    assert [(message["From"], message["To"]) for message in mailbox] == [
        ("Gleanery <me@example.com>", "me@example.com")
    ]
    assert MailServer.objects.get().address == "me@example.com"


def test_the_password_is_never_shown_and_readers_cannot_change_the_mailbox(admin, reader):
    MailServer.objects.create(address="me@example.com", host="127.0.0.1", password="hush-hush")
    assert "hush-hush" not in admin.get("/account/mail/").text
    assert reader.post("/account/mail/", {"remove": ""}).status_code == 403


def test_with_no_server_named_it_is_that_of_the_address():
    assert MailServer(address="me@example.com").host_name == "smtp.example.com"


@pytest.mark.parametrize(
    ("pasted", "stored"),
    [
        ("https://oapi.dingtalk.com/robot/send?access_token=abc123", "dingtalk://abc123"),
        ("https://oapi.dingtalk.com/robot/send?access_token=abc123 SEC456", "dingtalk://SEC456@abc123"),
        ("https://open.feishu.cn/open-apis/bot/v2/hook/ab-12", "feishu://ab-12"),
        ("https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=ab-12", None),
    ],
)
def test_a_robots_address_can_be_pasted_as_the_service_gives_it(pasted, stored):
    form = ChannelForm({"url": pasted})
    assert form.is_valid()
    assert form.cleaned_data["url"] == (stored or pasted)


def test_a_new_channel_is_tested_and_leads_back_to_the_search(admin, web, django_capture_on_commit_callbacks):
    hook, search = web.serve({"/hook": "ok"}), admin.save()
    form = {"name": "Team", "url": f"json://127.0.0.1:{hook.server_port}/hook", "users": admin.user.id}
    with django_capture_on_commit_callbacks(execute=True):
        assert admin.post(f"/admin/inbox/channel/add/?saved={search.id}", form).url == f"/saved/{search.id}/"
    assert (len(hook.log), Channel.objects.count()) == (1, 1)
