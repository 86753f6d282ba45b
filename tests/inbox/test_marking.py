import random
from datetime import timedelta

import pytest
from django.utils import timezone
from parsel import Selector

from inbox.marking import set_marks
from inbox.models import Inbox, Mark
from inbox.shelves import inbox_of
from records import outbox
from records.folding.decisions import join, split
from records.kinds import get_kind
from records.lifecycle import set_closed
from tests.support.readers import job, repost, texts
from tests.support.records import add

pytestmark = pytest.mark.usefixtures("db", "engine")
JOB = get_kind("job")


def mark_all_read(reader, **params):
    form = reader.look(**params).css("form[action*='/read/']")
    reader.post(form.attrib["action"], {"through": form.css("[name=through]::attr(value)").get()})


def test_opening_one_copy_reads_them_all(reader):
    first, _ = add("job", job("会计"), job("司机"))
    (copy,) = add("job", repost(first), source="other")
    reader.look(f"/jobs/{copy.id}/")
    add("job", repost(first, "third.example"), source="third")
    assert reader.titles(show="unread") == ["司机"]
    reader.mark(first, read=False)
    assert len(reader.titles(show="unread")) == 2


@pytest.mark.parametrize("by_watermark", [False, True])
def test_marks_survive_splitting_and_joining(reader, by_watermark):
    (first,) = add("job", job("会计"))
    (copy,) = add("job", repost(first), source="other")
    mark_all_read(reader) if by_watermark else reader.mark(first, read=True)
    reader.mark(first, starred=True)
    other, _ = add("job", job("出纳"), job("司机"))
    reader.mark(other, applied=True)
    assert split(JOB, [copy.id]) == 1
    outbox.drain()
    assert (reader.titles(show="starred"), reader.titles(show="unread")) == (["会计"] * 2, ["司机", "出纳"])
    join(JOB, [first.id, other.id])
    outbox.drain()
    assert (reader.titles(show="applied"), reader.titles(show="unread")) == (["会计"], ["司机"])


def test_a_hidden_job_leaves_the_inbox_and_a_starred_one_stays_when_it_closes(reader):
    hidden, starred = add("job", job("会计"), job("司机"))
    reader.mark(hidden, hidden=True)
    reader.mark(starred, starred=True)
    assert (reader.titles(), reader.titles(show="hidden")) == (["司机"], ["会计"])
    set_closed(JOB, [starred.id], timezone.now())
    outbox.drain()
    assert (reader.titles(), reader.titles(show="starred")) == ([], ["司机"])


def test_mark_all_as_read_spares_what_arrived_after_the_page_was_drawn(reader):
    add("job", job("会计"))
    form = reader.look().css("form[action*='/read/']")
    add("job", job("司机"))
    reader.post(form.attrib["action"], {"through": form.css("[name=through]::attr(value)").get()})
    assert reader.titles(show="unread") == ["司机"]
    assert not Mark.objects.exists()


def test_totals_and_facets_follow_any_run_of_marks(reader):
    chance, cities, records, read = random.Random(7), ["北京", "上海", "杭州"], [], set()
    for turn in range(24):
        if turn % 6 == 0:
            records += add("job", *(job(f"job{turn}x{n}", location=chance.choice(cities)) for n in range(12)))
        if chance.random() < 0.35:
            chosen = chance.sample(cities, chance.randint(1, 3))
            mark_all_read(reader, city=chosen)
            read |= {record.id for record in records if record.city in chosen}
        for record in chance.sample(records, 3):
            reader.mark(record, read=record.id not in read, starred=chance.random() < 0.3)
            read ^= {record.id}
        answer, unread = reader.get("/api/jobs?show=unread").json(), [r.city for r in records if r.id not in read]
        assert answer["total"] == len(unread)
        assert {one["value"]: one["count"] for one in answer["facets"]["city"]} == {c: unread.count(c) for c in unread}


def test_a_hundred_thousand_marks_leave_the_counts_exact(reader):
    records = add("job", *(job(f"job{number}", location="北京") for number in range(10)))
    set_marks(inbox_of(reader.user, JOB), range(records[4].group, 100_005), read=True)
    answer = reader.get("/api/jobs?show=unread").json()
    assert (answer["total"], answer["facets"]["city"]) == (4, [{"value": "北京", "count": 4}])
    assert "data-later" in reader.look().css("#tabs").attrib
    assert texts(Selector(reader.get("/jobs/", headers={"X-Counts": "1"}).text), "#tab-unread") == ["Unread 4"]


def test_reading_page_one_does_not_push_unread_jobs_off_page_two(reader):
    records = add("job", *(job(f"job{number}") for number in range(35)))
    next_page = reader.look(show="unread").css("[rel=next]::attr(href)").get()
    reader.mark(records[-1], read=True)
    reader.mark(records[-2], hidden=True)
    assert reader.titles("/jobs/" + next_page) == [f"job{number}" for number in (4, 3, 2, 1, 0)]


def test_new_means_since_the_last_visit_and_stays_so_during_this_one(reader):
    (old,) = add("job", job("会计"))
    assert reader.titles(show="new") == []
    for title in ("司机", "厨师"):
        Inbox.objects.update(seen_at=timezone.now() - timedelta(hours=9))
        add("job", job(title), repost(old))
        assert reader.titles(show="new") == reader.titles(show="new") == [title]
    assert texts(reader.look(), ".result h2") == ["厨师 New", "司机", "会计"]


def test_without_javascript_a_mark_returns_to_the_same_place_and_to_no_other_site(reader):
    (record,) = add("job", job("会计"))
    for referrer, target in [("http://testserver/jobs/?q=a", "#group-1"), ("https://elsewhere.example/", None)]:
        reply = reader.post(f"/jobs/{record.id}/mark/", {"starred": "on"}, headers={"Referer": referrer})
        assert reply.url == (referrer + target if target else "/jobs/?")
