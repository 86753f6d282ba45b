import pytest
from django.contrib.auth.models import Permission, User
from lxml import html

from jobs.kind import KIND
from jobs.models import Job
from letters.models import Letter
from records.reprocess import reprocess
from tests.support.prose import groups_of, posting
from tests.support.records import add

pytestmark = pytest.mark.django_db


def submit(client, path, **changes):
    """Send the page's form back as a browser would."""
    form = html.fromstring(client.get(path).text).xpath("//form[contains(@id, '_form')]")[0]
    fields = {name: value.removeprefix("\n").replace("\n", "\r\n") for name, value in form.form_values()}
    return client.post(path, fields | changes)


def listed(client, query):
    return [job.id for job in client.get(f"/admin/jobs/job/?{query}").context["cl"].result_list]


def test_an_edit_reads_values_again_folds_afresh_and_outlasts_the_same_source(admin_client):
    rows = posting(1), posting(2, salary="8-9K", published_at="3天前")
    _, job = add("job", *rows)
    submit(admin_client, f"/admin/jobs/job/{job.id}/change/", raw_salary="200元/天", raw_location="昆山")
    add("job", *rows)
    reprocess(KIND)
    edited = Job.objects.get(id=job.id)
    assert (edited.monthly_pay, edited.city, edited.published_at) == (4350, "苏州", job.published_at)
    assert groups_of(Job) == [[1], [2]]


def test_saving_a_letter_keeps_its_replies_apart(admin_client):
    row = {"title": "路灯", "agency": ["甲局", "乙局"], "reply": ["已转办。\n谢谢", "已修复"], "extra": {"区": "东城"}}
    (letter,) = add("letter", row)
    submit(admin_client, f"/admin/letters/letter/{letter.id}/change/", raw_agency="甲局\r\n---\r\n丙局")
    letter = Letter.objects.get()
    assert [(reply["agency"], reply["text"]) for reply in letter.replies] == [
        ("甲局", "已转办。\n谢谢"),
        ("丙局", "已修复"),
    ]
    assert letter.extra == {"区": "东城"}


def test_a_record_added_by_hand_is_stored_like_any_other(admin_client):
    (first,) = add("job", posting(1))
    typed = {f"raw_{name}": value for name, value in posting(2).items()}
    submit(admin_client, "/admin/jobs/job/add/", **typed)
    assert Job.objects.get(source="admin").duplicate_of == first.id
    assert "already stored" in submit(admin_client, "/admin/jobs/job/add/", **typed).text


def test_the_actions_split_join_close_and_delete(admin_client):
    first, second, third = add("job", posting(1), posting(2), posting(3, title="司机"))

    def act(action, *jobs):
        admin_client.post(
            "/admin/jobs/job/", {"action": action, "_selected_action": [job.id for job in jobs], "post": "yes"}
        )
        return groups_of(Job)

    assert act("split", second) == [[1], [2], [3]]
    assert act("join", first, third) == [[1, 3], [2]]
    assert act("release", first, second) == [[1, 2], [3]]
    act("close", third)
    assert Job.objects.get(id=third.id).closed_at
    assert act("delete_selected", first) == [[2], [3]]


def test_the_list_finds_records_by_id_address_word_source_and_group(admin_client):
    first, second = add("job", posting(1), posting(2))
    (third,) = add("job", posting(3, title="<b>司机</b>"), source="board")
    assert listed(admin_client, f"q={first.id}+{third.id}") == [third.id, first.id]
    assert listed(admin_client, f"q={second.url}") == [second.id]
    assert listed(admin_client, "q=司机") == listed(admin_client, "source=board") == [third.id]
    assert listed(admin_client, f"group={first.group}") == [second.id, first.id]
    assert "<b>司机" not in admin_client.get("/admin/jobs/job/").text


def test_staff_who_may_only_view_can_read_and_not_edit(client):
    (article,) = add("article", {"title": "通告", "body": "明日停水"})
    viewer = User.objects.create(username="viewer", is_staff=True)
    viewer.user_permissions.add(Permission.objects.get(codename="view_article"))
    client.force_login(viewer)
    assert "明日停水" in client.get(f"/admin/news/article/{article.id}/change/").text
    assert client.post(f"/admin/news/article/{article.id}/change/", {"raw_title": "x"}).status_code == 403


def test_too_many_records_for_one_action_are_refused(admin_client, monkeypatch):
    monkeypatch.setattr("records.admin.MOST_CHOSEN", 1)
    first, _ = add("job", posting(1), posting(2))
    chosen = {"action": "delete_selected", "_selected_action": first.id, "select_across": 1, "index": 0}
    assert "Choose at most 1" in admin_client.post("/admin/jobs/job/", chosen, follow=True).text
