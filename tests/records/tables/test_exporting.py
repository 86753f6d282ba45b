import csv
import io
import json
from datetime import datetime

import pyarrow.parquet as pq
import pytest
from django.utils import timezone
from python_calamine import CalamineWorkbook

from jobs.models import Job
from records.errors import UserError
from records.folding import decisions
from records.kinds import get_kind
from records.lifecycle import set_closed
from records.tables.exporting import FORMATS, stream, write_file
from records.tables.formats import parquet
from records.tables.writers import workbook
from tests.records.tables.support import AS_OF, TEXT, load
from tests.support.records import add

pytestmark = pytest.mark.django_db
JOB = {
    "title": "数据工程师", "company": "青禾科技", "salary": "15-25K·14薪", "location": "北京·海淀区·中关村",
    "education": "大专及以上", "experience": "3-5年", "tags": ["双休", "Spring Boot"], "published_at": "3天前",
    "description": TEXT, "extra": {"融资情况": "A轮", "title": "nan"},
}  # fmt: skip
LETTER = {
    "title": "请回电13812345678", "sender": "王", "question": "身份证110101199003071234\t\n路灯不亮",
    "agency": ["城管委", "街道办"], "replied_at": ["2024-03-02", "2024-03-05"],
    "reply": ["已转办", "已联系13812345678"], "extra": {"电话": "13812345678"},
}  # fmt: skip


def export(kind, ending, *args, **options):
    return b"".join(stream(get_kind(kind), ending, *args, **options))


def lines(kind, *args, **options):
    return [json.loads(line) for line in export(kind, "jsonl", *args, **options).decode().splitlines()]


def sheets(data):
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    return {name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names}


def fill():
    copies = (JOB | {"url": f"https://jobs.example.com/{n}"} for n in range(3))
    others = {"title": "会计\u2028", "description": "<p>-1</p>"}, {"title": "出纳", "company": "=1+1"}
    jobs = add("job", *copies, *others, as_of=AS_OF)
    set_closed(get_kind("job"), [jobs[3].id], timezone.now())
    add("letter", LETTER, LETTER | {"url": "https://mail.example.com/1"}, as_of=AS_OF)
    add("article", {"title": "地铁开通", "body": TEXT}, as_of=AS_OF)
    return jobs


def empty(kind):
    get_kind(kind).model.objects.all().delete()


def test_copies_are_left_out_unless_asked_for_and_closed_jobs_are_not():
    fill()
    assert [bool(row["closed_at"]) for row in lines("job")] == [False, True, False]
    assert [bool(row["duplicate_of"]) for row in lines("job", copies=True)] == [False, True, True, False, False]


def test_chosen_groups_come_in_their_order():
    jobs = fill()
    assert [row["title"] for row in lines("job", [jobs[4].group, jobs[0].group])] == ["出纳", "数据工程师"]
    assert lines("job", []) == []


def test_a_csv_opens_rightly_in_excel():
    fill()
    data = export("job", "csv")
    assert data.startswith(b"\xef\xbb\xbf")
    first, _, last = csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""))
    assert (first["融资情况"], first["title"], first["extra.title"]) == ("A轮", "数据工程师", "nan")
    assert (first["tags"], first["salary_min"], last["company"]) == ("双休, Spring Boot", "15000", "'=1+1")


def test_the_letters_tsv_has_seven_columns_and_a_line_a_letter():
    add("letter", LETTER | {"sender": '"=1+1"'})
    header, row = (line.split("\t") for line in export("letter", "tsv").decode().splitlines())
    assert header == ["title", "sender", "published_at", "question", "agency", "replied_at", "reply"]
    assert row[1:5] == ['\'"=1+1"', "", "身份证110****1234  路灯不亮", "城管委"]


def test_a_workbook_has_typed_cells_and_no_formulas():
    fill()
    header, *rows = sheets(export("job", "xlsx"))["jobs"]
    first, _, last = (dict(zip(header, row, strict=True)) for row in rows)
    assert (first["salary_min"], last["company"]) == (15000, "=1+1")
    assert first["published_at"] == datetime.fromisoformat("2024-03-12 10:00")


def test_what_excel_cannot_hold_goes_on_in_further_sheets(monkeypatch):
    monkeypatch.setattr(workbook, "SHEET_ROWS", 3)
    long = "长文" * 20_000
    add("letter", {"title": "一", "question": long}, {"title": "<r>二</r>"}, {"title": "三"})
    book = sheets(export("letter", "xlsx"))
    column = book["letters"][0].index("question")
    assert book["letters"][1][column] + book["continued"][1][2] == long
    assert [row[3].strip() for row in book["letters"][1:] + book["letters 2"][1:]] == ["一", "<r>二</r>", "三"]


def test_parquet_is_typed():
    fill()
    row = pq.read_table(io.BytesIO(export("job", "parquet"))).to_pylist(maps_as_pydicts="strict")[0]
    assert (row["tags"], row["extra"], row["published_at"].day) == (JOB["tags"], JOB["extra"], 12)


@pytest.mark.parametrize("ending", FORMATS)
def test_letters_are_masked_in_every_format_unless_asked(ending):
    fill()

    def text(**options):
        data = export("letter", ending, **options)
        if ending == "parquet":
            return str(pq.read_table(io.BytesIO(data)).to_pylist())
        return str(sheets(data)) if ending == "xlsx" else data.decode()

    assert "12345678" not in text() and "19900307" not in text()
    assert "13812345678" in text(masked=False)


@pytest.mark.parametrize("ending", ["jsonl", "parquet"])
@pytest.mark.parametrize("kind", ["job", "letter", "article"])
def test_an_unmasked_export_imports_again_with_nothing_lost(kind, ending):
    def everything():
        rows = lines(kind, copies=True, masked=False)
        groups = [row.pop("duplicate_of") or row["id"] for row in rows]
        return [row | {"id": groups.index(group)} for row, group in zip(rows, groups, strict=True)]

    jobs = fill()
    decisions.split(get_kind("job"), [jobs[2].id])
    decisions.join(get_kind("job"), [jobs[2].id, jobs[4].id])
    before, data = everything(), export(kind, ending, copies=True, masked=False)
    empty(kind)
    assert load(data, f"a.{ending}", kind)["new"] == len(before)
    assert everything() == before


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_a_flat_export_imports_again_with_its_values(ending):
    fill()
    names = "title", "company", "city", "district", "monthly_pay", "education", "experience_max", "tags", "source"
    records = Job.objects.order_by("id").values_list(*names, "published_at")
    before, data = list(records.all()), export("job", ending, copies=True)
    empty("job")
    load(data, f"a.{ending}")
    assert list(records.all()) == before


@pytest.mark.parametrize("ending", ["jsonl", "csv", "xlsx"])
def test_a_masked_export_imported_back_changes_nothing(ending):
    fill()
    before = lines("letter", masked=False)
    load(export("letter", ending), f"a.{ending}", "letter")
    assert lines("letter", masked=False) == before


def test_an_export_of_another_kind_is_refused():
    fill()
    with pytest.raises(UserError, match="another kind"):
        load(export("letter", "jsonl"), "a.jsonl", "job")


def test_missing_parquet_support_is_said_before_anything_is_written(monkeypatch):
    monkeypatch.setattr(parquet, "find_spec", lambda name: None)
    with pytest.raises(UserError, match=r"\.\[parquet\]"):
        stream(get_kind("job"), "parquet")


def test_an_interrupted_export_leaves_the_old_file(tmp_path):
    def parts():
        yield b"half"
        raise KeyboardInterrupt

    (tmp_path / "jobs.csv").write_bytes(b"good")
    with pytest.raises(KeyboardInterrupt):
        write_file(tmp_path / "jobs.csv", parts())
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"good"]
