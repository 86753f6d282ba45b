import pytest

from jobs.kind import KIND
from jobs.models import Job
from records.folding.decisions import join, release, split
from records.reprocess import reprocess
from tests.support.prose import groups_of, posting, prose
from tests.support.records import add

pytestmark = pytest.mark.django_db

VARIANT = prose("posting") + prose("a team of its own", 4)


def test_a_split_survives_crawls_and_reprocess_and_later_copies_take_the_nearer_side(moves):
    first, _, third = add("job", posting(1), posting(2), posting(3, description=VARIANT))
    assert split(KIND, [third.id]) == 1
    assert moves == [(first.group, Job.objects.get(id=third.id).group)]
    add("job", posting(3, description=VARIANT + "急。"), posting(4), posting(5, description=VARIANT))
    assert groups_of(Job) == [[1, 2, 4], [3, 5]]
    reprocess(KIND)
    assert groups_of(Job) == [[1, 2, 4], [3, 5]]


def test_splitting_off_the_shown_copy_shows_another():
    first, *_ = add("job", posting(1), posting(2), posting(3))
    split(KIND, [first.id])
    assert groups_of(Job) == [[1], [2, 3]]


def test_a_join_survives_edits_and_reprocess(moves):
    first, second, _ = add("job", posting(1), posting(2, title="商业分析"), posting(3, title="商业分析"))
    join(KIND, [first.id, second.id])
    assert moves == [(second.group, first.group)]
    add("job", posting(2, title="商业分析", description=prose("rewritten")), posting(4, title="商业分析"))
    reprocess(KIND)
    assert groups_of(Job) == [[1, 2, 3, 4]]
    assert Job.objects.get(id=second.id).get_fold_reason_display() == "Joined by an admin"


def test_released_records_follow_the_rules_again():
    first, second, third = add("job", posting(1), posting(2), posting(3, title="司机"))
    split(KIND, [second.id])
    join(KIND, [first.id, third.id])
    release(KIND, [first.id, second.id])
    assert groups_of(Job) == [[1, 2], [3]]
