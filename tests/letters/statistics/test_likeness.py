from collections import defaultdict

import pytest

from letters.kind import KIND
from letters.models import Letter
from records import outbox
from search import figures
from search.selection import Selection
from tests.letters.statistics.test_figures import PETITIONS
from tests.support.records import add

pytestmark = pytest.mark.django_db

NOISE, BUS = PETITIONS.values()


def send(name, question, title="来信", **more):
    return add("letter", {"url": f"https://letters.example/{name}", "title": title, "question": question} | more)[0]


def groups():
    """As the database has them, after checking that the index agrees."""
    outbox.drain()
    found = defaultdict(str)
    for url, alike in Letter.objects.exclude(alike=None).order_by("id").values_list("url", "alike"):
        found[str(alike),] += url[-1]
    assert figures.counts(Selection(KIND), "alike") == {key: len(names) for key, names in found.items()}
    return sorted(names for names in found.values() if len(names) > 1)


def test_letters_that_arrive_one_by_one_join_the_first_and_are_never_folded():
    for name, question in zip("abcd", (NOISE, BUS, f"您好！{NOISE}谢谢", NOISE.replace("，", " ")), strict=True):
        send(name, question, title=f"标题{name}")
    assert groups() == ["acd"]
    assert not Letter.objects.exclude(duplicate_of=None)


def test_short_letters_need_the_same_title_and_numbers():
    titles = [
        "建议350路公交车增设车站",
        "建议966路公交车增设车站",
        "建议966路公交车增设车站",
        "公积金提取",
        "123",
        "456",
    ]
    for name, title in zip("abcdef", titles, strict=True):
        send(name, "" if title.isdigit() else "见附件", title)
    assert groups() == ["bc"]


def test_a_reply_leaves_a_letter_in_its_group():
    for reply in ({}, {"reply": "已处理"}):
        send("a", NOISE, **reply)
        send("b", NOISE, **reply)
        assert groups() == ["ab"]


def test_a_group_outlives_the_rewording_or_deletion_of_its_first_letter():
    for name in "abc":
        send(name, NOISE)
    send("a", BUS)
    send("d", NOISE)
    assert groups() == ["bcd"]
    Letter.objects.get(url__endswith="b").delete()
    send("e", NOISE)
    send("f", BUS)
    assert groups() == ["af", "cde"]


def test_a_wording_can_start_a_group_again_after_all_its_letters_were_deleted():
    send("a", NOISE).delete()
    send("b", NOISE)
    send("c", NOISE)
    assert groups() == ["bc"]
