import json
from datetime import UTC, datetime, timedelta

import feedparser
import pytest
from django.utils import timezone

from crawler.models import Site
from crawler.sites import save_site
from inbox import digests
from inbox.models import Channel, Delivery, SavedSearch
from records import notify, outbox
from records.folding.decisions import split
from records.kinds import get_kind
from tests.support.readers import Reader, job, repost, texts
from tests.support.records import add

pytestmark = pytest.mark.usefixtures("db", "engine")


class Crash(BaseException):
    pass


def send_much_later():
    Delivery.objects.update(due_at=timezone.now())
    digests.send_due()


def test_a_saved_search_shows_its_unread_count(reader):
    first, *_ = add("job", job("初级会计"), job("高级会计"), job("主管会计"), job("司机"))
    reader.save("q=会计&page=2&show=starred")
    reader.mark(first, read=True)
    page = reader.look()
    assert texts(page, "#saved a") == ["Mine 2"]
    assert reader.titles("/jobs/" + page.css("#saved a::attr(href)").get()) == ["主管会计", "高级会计"]


def test_the_page_does_not_wait_for_the_counts_of_many_saved_searches(reader, monkeypatch):
    monkeypatch.setattr("inbox.views.reading.MUCH_TO_COUNT", 3)
    add("job", job("会计"), job("司机"))
    reader.save("q=会计")
    assert not reader.look().css("[data-later]")
    reader.save("q=司机")
    assert reader.look().css("[data-later]")
    assert texts(reader.look(), "#saved a") == ["Mine", "Mine"]


def test_a_digest_reports_a_new_match_once_however_it_is_reposted(reader, mailbox):
    (old,) = add("job", job("老会计"))
    reader.post("/jobs/lists/", {"exclude": "外包"})
    reader.save("q=会计", frequency="soon")
    new, read, *_ = add("job", job("新会计", salary="8-9k"), job("已读会计"), job("外包会计"), job("司机"), repost(old))
    reader.mark(read, read=True)
    digests.send_due()
    (copy,) = add("job", repost(new), source="other")
    digests.send_due()
    split(get_kind("job"), [copy.id])
    outbox.drain()
    digests.send_due()
    assert [(message["To"], message["Subject"]) for message in mailbox] == [
        ("reader@example.com", "Mine: 1 new result")
    ]
    assert mailbox.bodies[0].splitlines()[:3] == ["新会计", "8-9k · 新会计公司", new.url]


def test_a_record_that_comes_to_match_later_is_still_reported(reader, mailbox):
    reader.save("city=北京", frequency="soon")
    add("job", job("会计"), job("司机", location="北京"))
    digests.send_due()
    add("job", job("会计", location="北京"))
    digests.send_due()
    assert [body.split()[0] for body in mailbox.bodies] == ["司机", "会计"]


def test_a_long_digest_counts_what_it_does_not_list(reader, mailbox, monkeypatch):
    monkeypatch.setattr(digests, "MOST_LISTED", 2)
    reader.save("sort=pay", frequency="soon")
    add("job", *(job(f"job{pay}", salary=f"{pay}k") for pay in (9, 5, 7)))
    digests.send_due()
    digests.send_due()
    (body,) = mailbox.bodies
    assert [part.split()[0] for part in body.replace("\r", "").strip().split("\n\n")] == ["job9", "job7", "1"]


def test_a_refused_digest_waits_and_says_why(reader, mailbox):
    search = reader.save(frequency="soon")
    add("job", job("会计"))
    mailbox.answer = "451 Try again later"
    digests.send_due()
    assert "Try again later" in texts(reader.look(f"/saved/{search.id}/"), ".warning")[0]
    mailbox.answer = "250 OK"
    send_much_later()
    send_much_later()
    assert len(mailbox) == 1


@pytest.mark.parametrize("after_sending", [False, True])
def test_a_crash_neither_loses_a_digest_nor_makes_a_second(reader, mailbox, monkeypatch, after_sending):
    reader.save(frequency="soon")
    add("job", job("会计"))
    send = notify.send_email

    def crash(*args, **kwargs):
        if after_sending:
            send(*args, **kwargs)
        raise Crash

    with monkeypatch.context() as patch, pytest.raises(Crash):
        patch.setattr(notify, "send_email", crash)
        digests.send_due()
    send_much_later()
    assert len({message["Message-ID"] for message in mailbox}) == 1
    assert not Delivery.objects.exists()


def test_two_workers_that_find_one_search_due_write_one_digest(reader, mailbox, monkeypatch):
    reader.save(frequency="soon")
    add("job", job("会计"))
    compose = digests._compose

    def overtaken(*args):
        monkeypatch.setattr(digests, "_compose", compose)
        digests.send_due()
        return compose(*args)

    monkeypatch.setattr(digests, "_compose", overtaken)
    digests.send_due()
    assert len(mailbox) == 1


def test_a_search_that_cannot_be_run_holds_up_no_other(reader, mailbox):
    broken, _ = reader.save("q=a", frequency="soon"), reader.save(frequency="soon")
    SavedSearch.objects.filter(id=broken.id).update(params="education=retired")
    add("job", job("会计"))
    digests.send_due()
    assert (len(mailbox), reader.titles()) == (1, ["会计"])


def test_a_daily_digest_goes_at_seven_local_time(reader, mailbox, monkeypatch):
    monkeypatch.setattr(timezone, "now", lambda: datetime(2100, 3, 15, 1, 0, tzinfo=UTC))
    reader.force_login(reader.user)
    assert reader.save(frequency="daily").next_digest_at == datetime(2100, 3, 15, 23, 0, tzinfo=UTC)
    add("job", job("会计"))
    digests.send_due()
    assert not mailbox


def test_a_morning_digest_that_was_slept_through_waits_for_the_missed_crawls(reader, mailbox, monkeypatch):
    save_site({"name": "n", "kind": "job", "start": ["http://127.0.0.1:9/"], "schedule": "0 * * * *"})
    woke = reader.save(frequency="daily").next_digest_at + timedelta(hours=2)
    for minutes, title in ((0, "会计"), (11, "司机")):
        monkeypatch.setattr(timezone, "now", lambda minutes=minutes: woke + timedelta(minutes=minutes))
        add("job", job(title))
        digests.send_due()
    assert [message["Subject"] for message in mailbox] == ["Mine: 2 new results"]


def test_a_digest_goes_only_to_channels_that_an_admin_gave_the_user(reader, web):
    hook = web.serve({"/hook": "ok"})
    channel = Channel.objects.create(name="Team", url=f"json://127.0.0.1:{hook.server_port}/hook")
    path, form = f"/saved/{reader.save().id}/", {"name": "Mine", "frequency": "soon", "channels": channel.id}
    assert b"Choose where the digest should go" in reader.post(path, form).content
    channel.users.add(reader.user)
    assert b"json://" not in reader.get(path).content
    reader.post(path, form)
    add("job", *(job(f"会计{number}") for number in range(60)))
    digests.send_due()
    channel.users.clear()
    add("job", job("司机"))
    digests.send_due()
    (message,) = [json.loads(request.body)["message"] for request in hook.log]
    assert 1800 < len(message.encode()) < 2000
    assert f"{60 - message.count('https://')} more" in message


def test_a_digest_warns_while_a_source_cannot_be_read(reader, mailbox):
    save_site({"name": "n", "kind": "job", "start": ["http://127.0.0.1:9/"]})
    reader.save(frequency="soon")
    for health, title in (("healthy", "会计"), ("blocked", "司机")):
        Site.objects.update(health=health)
        add("job", job(title))
        digests.send_due()
    assert ["1 source" in body for body in mailbox.bodies] == [False, True]


def test_a_digest_cannot_be_switched_on_without_a_mail_server(reader):
    reply = reader.post(f"/saved/{reader.save().id}/", {"name": "Mine", "frequency": "daily", "by_email": "on"})
    assert b"No mailbox is set up" in reply.content
    assert SavedSearch.objects.get().next_digest_at is None


def test_a_feed_needs_only_its_address_and_lists_a_job_once(reader):
    first, hidden = add("job", job("a", description="x < y \x08 <b>z</b>") | {"title": "会计 & <b>"}, job("会计助理"))
    reader.mark(hidden, hidden=True)
    search = reader.save("q=会计")
    address = texts(reader.look(f"/saved/{search.id}/"), "#feed")[0]
    before = feedparser.parse(Reader().get(address).content)
    add("job", repost(first), job("新会计", published_at="2020-01-01"), source="other")
    after = feedparser.parse(Reader().get(address).content)
    assert not after.bozo
    assert [entry.id for entry in after.entries][1:] == [entry.id for entry in before.entries]
    assert after.entries[0].title == "新会计"
    assert "<b>" not in after.entries[1].summary
    reader.post(f"/saved/{search.id}/renew/")
    assert Reader().get(address).status_code == 404
