import pytest
from django.core.management import CommandError, call_command

from jobs import sameness
from jobs.kind import KIND
from jobs.models import Job
from records import reprocess as module
from records.reprocess import Reprocessed, reprocess
from tests.support.prose import groups_of, posting, prose
from tests.support.records import add

pytestmark = pytest.mark.django_db

RELATED = prose("posting")[:180] + prose("other duties", 8)


def test_values_are_read_again_and_nothing_else_is_touched(capsys):
    add("job", posting(1, salary="8-9K", published_at="昨天"), posting(2))
    before = list(Job.objects.order_by("id").values())
    Job.objects.update(salary_min=None)
    call_command("reprocess", "jobs")
    assert list(Job.objects.order_by("id").values()) == before
    assert capsys.readouterr().out == "jobs: 2 read, 1 changed, 0 regrouped\n"


@pytest.mark.parametrize("batch_size", [1, 500])
def test_new_rules_split_and_merge_groups_and_the_oldest_record_keeps_the_id(monkeypatch, batch_size):
    monkeypatch.setattr(module, "BATCH_SIZE", batch_size)
    with monkeypatch.context() as lax:
        lax.setattr(sameness, "SHARED_UNDER_ONE_TITLE", 0.4)
        first, *_ = add("job", posting(1), posting(2, description=RELATED), posting(3))
    with monkeypatch.context() as strict:
        strict.setattr(sameness, "SHARED_WHEN_RETITLED", 2)
        add("job", posting(4, description=RELATED, title="数据分析"))
    assert groups_of(Job) == [[1, 2, 3], [4]]
    assert reprocess(KIND) == Reprocessed(read=4, changed=0, regrouped=1)
    assert groups_of(Job) == [[1, 3], [2, 4]]
    assert Job.objects.get(id=first.id).group == first.group


def test_refreshers_run_first(monkeypatch):
    monkeypatch.setattr(module, "refreshers", [lambda kind: add(kind.name, posting(1))])
    assert reprocess(KIND).read == 1


def test_an_unknown_kind_is_named():
    with pytest.raises(CommandError, match="no kind 'cars'"):
        call_command("reprocess", "cars")


def test_a_record_that_changes_after_it_was_drafted_keeps_the_change(monkeypatch):
    def ahead_of_a_crawl(function, spans):
        drafted = list(map(function, spans))
        add("job", posting(1, salary="20-30K"))
        return drafted

    add("job", posting(1, salary="8-9K"))
    monkeypatch.setattr(module, "parallel_map", ahead_of_a_crawl)
    assert reprocess(KIND) == Reprocessed(read=1)
    assert Job.objects.get().salary_min == 20_000
