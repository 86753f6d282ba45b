import csv
import io
import json
import os

import pyarrow.parquet as pq
import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from jobs.models import Job
from records.tables import uploads
from tests.records.tables.support import AS_OF, HEADER, ROWS, TITLES, as_csv
from tests.support.records import add

pytestmark = pytest.mark.django_db


def run(*words):
    out, err = io.StringIO(), io.StringIO()
    call_command(*map(str, words), stdout=out, stderr=err)
    return out.getvalue(), err.getvalue()


@pytest.fixture
def save(tmp_path):
    def write(name, rows):
        (tmp_path / name).write_bytes(as_csv(rows))
        return tmp_path / name

    return write


def test_pay_that_is_open_to_negotiation_is_not_called_unreadable(save):
    rows = [["会计", pay] for pay in ("8-9k", "面议", "Competitive salary", "急聘")]
    out, _err = run("import", "jobs", save("a.csv", [["职位", "薪资"], *rows]))
    assert "Unreadable pay: 25.0% of the 4 rows that have it (急聘)" in out


def test_the_summary_counts_and_the_rejected_rows_are_written_out(save, home):
    out, err = run("import", "jobs", save("猎聘.csv", [HEADER, *ROWS, ["", "=无名", "", "", ""]]))
    assert "4 read: 3 new (0 of them folded into others), 0 updated, 0 repeated or unchanged, 1 rejected." in out
    (rejected,) = (home / "rejected").iterdir()
    assert str(rejected) in err
    assert list(csv.reader(rejected.read_text("utf-8-sig").splitlines()))[1][1:5] == [
        "5",
        "it gives no title",
        "",
        "'=无名",
    ]
    assert set(Job.objects.values_list("source", flat=True)) == {"猎聘"}


def test_importing_again_adds_nothing_and_a_changed_row_updates(save):
    unlinked = [["", "职位", "公司"], *([n, *row[:2]] for n, row in enumerate(ROWS))]
    run("import", "jobs", save("a.csv", [HEADER, *ROWS]), save("b.csv", unlinked))
    changed = [HEADER, [*ROWS[0][:2], "30-40K", *ROWS[0][3:]], *ROWS[1:]]
    renumbered = [unlinked[0], *([n, *row[:2]] for n, row in enumerate(reversed(ROWS)))]
    out, _ = run("import", "jobs", save("a.csv", changed), save("b.csv", renumbered))
    assert "6 read: 0 new (0 of them folded into others), 1 updated, 5 repeated or unchanged" in out


def test_relative_dates_count_from_as_of_else_from_the_files_time(save):
    paths = [save(f"{title}.csv", [["职位", "发布时间"], [title, "昨天"]]) for title in TITLES[:2]]
    os.utime(paths[0], (AS_OF.timestamp(), AS_OF.timestamp()))
    run("import", "jobs", paths[0])
    run("import", "jobs", paths[1], "--as-of", "2020-01-01 10:00")
    days = [str(timezone.localdate(job.published_at)) for job in Job.objects.order_by("id")]
    assert days == ["2024-03-14", "2019-12-31"]


def test_an_unclear_file_gets_a_map_to_try_and_costs_no_other_file(save, tmp_path):
    save("a.csv", [[f"高级{row[0]}", *row[1:4]] for row in ROWS])
    save("b.csv", [HEADER, *ROWS])
    with pytest.raises(CommandError, match=r"a\.csv: It has no header.*--map 1=title,2=company,3=salary,4=location"):
        run("import", "jobs", tmp_path)
    assert Job.objects.count() == 3


def test_a_queued_file_is_left_to_the_workers(save):
    run("import", "jobs", save("a.csv", ROWS), "--queue", "--map", "1=title", "--source", "校招")
    assert not Job.objects.exists()
    uploads.work(10)
    assert Job.objects.filter(source="校招").count() == 3


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("import jobs {}/none.csv", "no file or folder"),
        ("import jobs {}", "no tables or saved pages"),
        ("import jobs {} --as-of soon", "--as-of"),
        ("export jobs --output {}/a.doc", "no format 'doc'"),
        ("export jobs --output {}/none/a.csv", "no folder"),
        ("export letters --output {}/a.csv --city 北京", "cannot be filtered by city"),
        ("export jobs --output {}/a.csv --pay-min much", "pay_min"),
    ],
)
def test_a_mistake_is_named(words, message, tmp_path):
    with pytest.raises(CommandError, match=message):
        run(*(word.format(tmp_path) for word in words.split()))


def test_the_export_of_a_search_has_every_match(tmp_path):
    add("job", *({"title": f"会计 {n}", "company": f"公司{n}", "location": "北京"} for n in range(10_050)))
    add("job", {"title": "会计", "location": "上海"}, {"title": "司机", "location": "北京"})
    run("export", "jobs", "--output", tmp_path / "a.jsonl", "--query", "会计", "--city", "北京")
    rows = [json.loads(line) for line in (tmp_path / "a.jsonl").read_bytes().splitlines()]
    assert {row["title"] for row in rows} == {f"会计 {n}" for n in range(10_050)}


def test_a_second_partition_of_one_day_replaces_the_first(tmp_path):
    for title in TITLES[:2]:
        add("job", {"title": title})
        run("export", "jobs", "--output", tmp_path / "jobs", "--partitioned")
    rows = pq.read_table(tmp_path / "jobs").to_pylist()
    assert [(row["title"], str(row["data_date"])) for row in rows] == [
        (t, str(timezone.localdate())) for t in TITLES[:2]
    ]


def test_a_large_file_is_all_searchable_when_the_command_returns(gleanery):
    rows = [["职位", "公司"], *([f"会计 {n}", f"公司{n}"] for n in range(8000))]
    out = gleanery.run("import", "jobs", gleanery.write("a.csv", as_csv(rows).decode())).stdout
    assert "8,000 new" in out
    assert [row["title"] for row in gleanery.export("jobs")] == [row[0] for row in rows[1:]]
    err = gleanery.run("export", "jobs", "--query", "会计", "--output", gleanery.folder / "a.tsv").stderr
    assert "8,000 jobs" in err


def test_the_summary_says_how_many_rows_arrive_closed(save):
    rows = [["职位", "截止日期"], ["会计", "2018-04-01"], ["出纳", "2199-01-01"]]
    assert "Rows past their end date: 1." in run("import", "jobs", save("old.csv", rows))[0]
