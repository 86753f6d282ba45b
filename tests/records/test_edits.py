import pytest

from jobs.kind import KIND
from jobs.models import Job
from letters.models import Letter
from records.reprocess import reprocess
from tests.support.prose import groups_of, posting, prose
from tests.support.records import add

pytestmark = pytest.mark.django_db


def test_a_record_made_through_the_orm_takes_the_next_id_and_is_folded():
    (stored,) = add("job", posting(1))
    made = Job.objects.create(
        url="https://jobs.example/2", title=stored.title, company="澄川", city="杭州", description=stored.description
    )
    (later,) = add("job", posting(3, title="司机"))
    assert (made.id, later.id, made.duplicate_of) == (stored.id + 1, stored.id + 2, stored.id)
    reprocess(KIND)
    assert Job.objects.get(id=made.id).city == "杭州"
    assert groups_of(Job) == [[1, 2], [3]]


def test_records_with_no_address_can_be_made_alike():
    assert len({Letter.objects.create(title="噪声").group for _ in range(2)}) == 2


def test_saving_folds_afresh_and_never_writes_back_a_stale_group():
    first, second = add("job", posting(1), posting(2))
    first.description = prose("another job") + "Python"
    first.save()
    second.save()
    assert groups_of(Job) == [[1], [2]]
    assert Job.objects.get(id=first.id).skills == ["Python", "数据分析"]
