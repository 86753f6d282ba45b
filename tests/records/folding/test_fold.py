import pickle
from dataclasses import replace
from random import Random

import pytest
from django.utils import timezone

from jobs.kind import KIND
from jobs.models import Job
from letters.models import Letter
from records.drafts import make_draft
from records.folding.index import BAND_SIZE, BLOCK_SIZE
from records.lifecycle import set_closed
from records.models import Outbox
from records.reprocess import reprocess
from records.store import store
from tests.support.prose import groups_of, posting, prose
from tests.support.records import add

pytestmark = pytest.mark.django_db

# The first and the last share too little to be copies, and the middle one is a copy of both.
CHAIN = [
    prose(1, 4) + prose(2, 4) + prose(3),
    prose(2, 4) + prose(3) + prose(4, 4),
    prose(3) + prose(4, 4) + prose(5, 4),
]


def put(*rows, kind=KIND):
    return store(kind, [make_draft(kind, row, source="test", as_of=timezone.localtime()) for row in rows])


def test_copies_fold_within_a_batch_and_across_batches():
    assert put(posting(1), posting(2), posting(3, location="南京")).folded == 1
    assert put(posting(4)).folded == 1
    assert groups_of(Job) == [[1, 2, 4], [3]]
    assert Job.objects.get(url__endswith="/4").get_fold_reason_display() == "Same title and nearly the same text"


def test_a_draft_folds_after_a_trip_to_another_process():
    drafts = [make_draft(KIND, posting(n), source="test", as_of=timezone.localtime()) for n in (1, 2)]
    assert store(KIND, pickle.loads(pickle.dumps(drafts))).folded == 1


def test_a_record_that_matches_two_groups_merges_them_into_the_older(moves):
    first, last = add("job", posting(1, description=CHAIN[0]), posting(3, description=CHAIN[2]))
    assert groups_of(Job) == [[1], [3]]
    put(posting(2, description=CHAIN[1]))
    assert groups_of(Job) == [[1, 2, 3]]
    assert moves == [(last.group, first.group)]
    assert {first.group, last.group} <= set(Outbox.objects.values_list("group", flat=True))
    assert not Job.objects.filter(fold_reason=None)


@pytest.mark.parametrize("seed", range(5))
def test_groups_do_not_depend_on_the_order_or_the_batches(seed):
    rows = [posting(n, description=CHAIN[n % 3], location=["杭州", "南京"][n // 3 % 2]) for n in range(9)]
    rng = Random(seed)
    rng.shuffle(rows)
    while rows:
        size = rng.randint(1, 4)
        put(*rows[:size])
        del rows[:size]
    assert groups_of(Job) == [[0, 1, 2, 6, 7, 8], [3, 4, 5]]


@pytest.mark.parametrize("seed", range(8))
def test_groups_stay_whole_through_any_history(seed):
    rng = Random(seed)
    for _ in range(25):
        rows = [posting(rng.randrange(12), description=prose(rng.randrange(3))) for _ in range(rng.randint(1, 5))]
        put(*rows)
        ids = list(Job.objects.values_list("id", flat=True))
        set_closed(KIND, rng.sample(ids, len(ids) // 3), rng.choice([None, timezone.now()]))
        Job.objects.filter(id=rng.choice(ids) + rng.choice([0, 1000])).delete()
        by_text = {}
        for url, text in Job.objects.values_list("url", "description"):
            by_text.setdefault(text, []).append(int(url.rpartition("/")[2]))
        assert groups_of(Job) == sorted(map(sorted, by_text.values()))
    before = list(Job.objects.order_by("id").values_list("group", "duplicate_of"))
    reprocess(KIND)
    assert list(Job.objects.order_by("id").values_list("group", "duplicate_of")) == before


def test_an_edited_record_leaves_its_group_and_the_group_keeps_its_id(moves):
    first, second = add("job", posting(1), posting(2))
    (edited,) = add("job", posting(1, description=prose("another job")))
    assert groups_of(Job) == [[1], [2]]
    assert Job.objects.get(id=second.id).group == first.group
    assert moves == [(first.group, edited.group)]


def test_a_small_edit_moves_nothing(moves):
    first, _ = add("job", posting(1), posting(2))
    put(posting(1, description=prose("posting") + "欢迎投递。"), posting(2, heat="12"))
    assert (groups_of(Job), moves) == ([[1, 2]], [])
    assert Job.objects.get(duplicate_of=None).id == first.id


@pytest.mark.parametrize(
    "remove",
    [
        lambda job: job.delete(),
        lambda job: Job.objects.filter(id=job.id).delete(),
        lambda job: set_closed(KIND, [job.id], timezone.now()),
        lambda job: put(posting(1, expires_at="2020-01-01")),
    ],
)
def test_another_copy_is_shown_when_the_shown_one_is_deleted_or_closes(remove, moves):
    first, second = add("job", posting(1), posting(2))
    group = first.group
    remove(first)
    groups_of(Job)
    assert Job.objects.values_list("id", "group").get(duplicate_of=None) == (second.id, group)
    assert not moves


def test_a_repost_of_a_closed_job_is_shown_in_its_place():
    (old,) = add("job", posting(1, expires_at="2020-01-01"))
    (new,) = add("job", posting(2))
    assert (new.group, new.duplicate_of) == (old.group, None)


def test_a_large_group_is_still_found_after_its_first_records_are_deleted():
    jobs = add("job", *map(posting, range(40)))
    Job.objects.filter(id__lte=jobs[30].id).delete()
    assert put(posting(40)).folded == 1


@pytest.mark.parametrize(
    ("text", "distinct"),
    [(lambda n: prose("one"), 1), (prose, 400), (lambda n: prose("blurb", 12) + prose(n, 8), 400)],
    ids=["one text", "many texts", "many texts around one blurb"],
)
def test_comparisons_for_a_record_are_bounded_under_one_title(text, distinct):
    asked = []
    rules = replace(KIND.sameness, judge=lambda *pair: asked.append(1) or KIND.sameness.judge(*pair))
    kind = replace(KIND, sameness=rules)
    for start in (0, 200):
        put(*(posting(n, description=text(n)) for n in range(start, start + 200)), kind=kind)
    assert len(groups_of(Job)) == distinct
    assert len(asked) <= 400 * (BLOCK_SIZE + 9 * BAND_SIZE)
    assert put(posting(400, description=text(390) + "欢迎投递简历。")).folded == 1


def test_letters_are_never_folded():
    add("letter", *({"url": f"https://city.example/{n}", "title": "夜间施工", "question": prose(1)} for n in (1, 2)))
    assert groups_of(Letter) == [[1], [2]]
