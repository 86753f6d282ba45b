import contextlib
import csv
import gzip
import io
import json
import zipfile
from datetime import date

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from records.errors import UserError
from records.tables.formats import objects, read_sheets, sheet, workbook
from tests.records.tables.support import HEADER, ROWS, TITLES, as_csv, as_xlsx, read, values

TABLE = [HEADER, *ROWS]
OBJECTS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
LINES = [json.dumps(item, ensure_ascii=False) for item in OBJECTS]


def as_parquet():
    buffer = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(OBJECTS), buffer)
    return buffer.getvalue()


FORMS = {
    "bom.csv": as_csv(TABLE, "utf-8-sig"),
    "gbk.csv": as_csv(TABLE, "gbk"),
    "unicode.txt": as_csv(TABLE, "utf-16", delimiter="\t"),
    "semicolons.csv": as_csv(TABLE, delimiter=";", quoting=csv.QUOTE_ALL),
    "declared.csv": b"sep=|\r\n" + as_csv(TABLE, delimiter="|"),
    "old-mac.csv": as_csv(TABLE, lineterminator="\r"),
    "text.xls": as_csv(TABLE, "gbk", delimiter="\t"),
    "padded.csv": "\n".join(", ".join(f'"{cell}" ' for cell in row) for row in TABLE),
    "titled.csv": as_csv([["三月招聘汇总"], [], ["导出人", "张"], *TABLE, [], [""] * 5]),
    "placeholders.csv": as_csv([[f"Column{n}" for n in range(1, 6)], *TABLE]),
    "appended.csv": as_csv(TABLE[:2], "utf-8-sig") + as_csv([HEADER, *ROWS[1:]], "utf-8-sig"),
    "reordered.csv": as_csv([*TABLE[:2], HEADER[::-1], *(row[::-1] for row in ROWS[1:])]),
    "numbered.csv": as_csv([HEADER, *([number, *row] for number, row in enumerate(ROWS))]),
    "bilingual.csv": as_csv([HEADER, ["title", "company", "salary", "city", "url"], *ROWS]),
    "book.xlsx": as_xlsx(TABLE),
    "offset.xlsx": as_xlsx([[], ["", "", "汇总"], *(["", "", *row] for row in TABLE)]),
    "sheets.xlsx": as_xlsx([["说明"], ["每个城市一页"]], TABLE[:2], [], [HEADER, *ROWS[1:]]),
    "array.json": json.dumps(OBJECTS),
    "pretty.json": json.dumps(OBJECTS, indent=2),
    "wrapped.json": json.dumps({"code": 0, "data": {"filters": [{"id": 1}] * 9, "list": OBJECTS}}, indent=1),
    "joined.json": "\n".join(json.dumps(item, indent=2) for item in OBJECTS),
    "scrapy.json": f"[\n{LINES[0]},\n{LINES[1]}\n][\n{LINES[2]}\n]",
    "keyed.json": json.dumps(dict(enumerate(OBJECTS))),
    "columns.json": json.dumps({name: dict(enumerate(item[name] for item in OBJECTS)) for name in HEADER}),
    "split.json": json.dumps({"columns": HEADER, "data": ROWS}),
    "rows.json": json.dumps(TABLE),
    "lines.jsonl": "\r\n\r\n".join(LINES).encode("utf-16"),
    "loose.jsonl": "\n".join(line[:-1] + ', "x": NaN}' for line in LINES),
    "replies.jsonl": "\n".join(json.dumps({"ok": True, "result": [item]}) for item in OBJECTS),
    "table.parquet": as_parquet(),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_of_a_table_gives_the_same_records(name):
    wanted = "title", "company", "salary_min", "city", "url", "extra"
    assert values(FORMS[name], *wanted, name=name) == values(TABLE, *wanted)


@pytest.mark.parametrize("name", ["pretty.json", "wrapped.json"])
def test_a_large_document_is_streamed(name, monkeypatch):
    monkeypatch.setattr(objects, "WHOLE_BYTES", 0)
    assert values(FORMS[name], "title", name=name) == TITLES


def test_nested_objects_and_late_keys_become_columns():
    lines = [{"title": f"会计{n}", "company": {"name": "青禾", "size": 20}} for n in range(1200)]
    lines[-1] |= {"salary": "8-9K", "tags": ["双休", "Excel"]}
    found = values("\n".join(map(json.dumps, lines)), "company", "extra", "salary_min", "tags")
    assert found[-1] == ("青禾", {"company.size": "20"}, 8000, ["双休", "Excel"])


def test_a_workbook_keeps_dates_numbers_and_merged_cells():
    def merge(book):
        book.worksheets()[0].merge_range(1, 1, 2, 1, "青禾")

    rows = [["职位", "公司", "发布时间", "人数"], ["会计", "", date(2024, 3, 1), 3], ["出纳", "", 45353, 0.5]]
    found = values(as_xlsx(rows, then=merge), "company", "published_at", "extra")
    assert [(company, day.date(), extra["人数"]) for company, day, extra in found] == [
        ("青禾", date(2024, 3, 1), "3"),
        ("青禾", date(2024, 3, 2), "0.5"),
    ]


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        ('"出纳,青禾'.encode(), "quotation mark"),
        (",青禾,5-6K,北京,https://jobs.example.com/9".encode(), "no title"),
        ("出纳,青禾, Inc.,5-6K,北京,https://jobs.example.com/9".encode(), "this has 6"),
        (b"cashier\xff\xff,a,,,", "encoding"),
        ("合计,3,,,".encode(), "a total"),
        (b"a," + b"x" * 1_000_001 + b",,,", "limit"),
        (b"x" * 9_000_000, "limit"),
        (b'a,"' + b"x\n" * 300 + b"x" * 1_000_001 + b'",,,', "limit"),
    ],
    ids=range(8),
)
def test_a_bad_line_costs_no_other(bad, reason):
    records, rejects = read(as_csv(TABLE[:2]) + bad + b"\r\n" + as_csv(ROWS[1:]))
    assert [record["title"] for record in records] == TITLES
    assert [(reject.line, reason in reject.reason) for reject in rejects] == [(3, True)]


def test_a_bad_json_line_costs_no_other():
    records, rejects = read("\n".join([LINES[0][:30], *LINES, "17", '{"职位名称": "出纳\\ud83d"}']), "a.jsonl")
    assert [record["title"] for record in records] == [*TITLES, "出纳\ufffd"]
    assert [reject.line for reject in rejects] == [1, 5]


def test_quotes_and_commas_that_a_script_left_unescaped_are_text():
    table = 'title,salary,description\n"双休"会计,5-6K,记账\n出纳,4-5K,收款,付款\n司机,4-5K,开车\n'
    assert values(table, "title", "description") == [('"双休"会计', "记账"), ("出纳", "收款,付款"), ("司机", "开车")]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (gzip.compress(b"title\na"), "Unpack"),
        (b"PK\x03\x04 cut short", "workbook"),
        (b"PAR1 cut short", "Parquet"),
        (b"<html><table></table></html>", "web page"),
        (bytes(range(256)) * 20, "not text"),
        ('[\n  {\n    "title": "a",\n', "not valid JSON"),
        (",".join(f"c{n}" for n in range(1001)), "1000 columns"),
        (as_xlsx(TABLE, then=lambda book: book.worksheets()[0].write(1_000_000, 16_000, "x")), "limit"),
    ],
    ids=range(9),
)
def test_what_is_no_table_is_refused_with_the_cause(data, message):
    with pytest.raises(UserError, match=message):
        read(data)


def test_a_file_or_an_unpacked_workbook_past_its_limit_is_refused(monkeypatch):
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 100_000)
    buffer = io.BytesIO(as_xlsx(TABLE))
    with zipfile.ZipFile(buffer, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/large.xml", " " * 100_000)
    with pytest.raises(UserError, match="Unpacked"):
        read(buffer.getvalue())
    monkeypatch.setattr(sheet, "MAX_FILE_BYTES", 10)
    with pytest.raises(UserError, match="over the limit"):
        read(TABLE)


@given(st.lists(st.lists(st.text('a职 ,;"\n\t', max_size=8).map(str.strip), min_size=3, max_size=3), max_size=6))
def test_whatever_the_csv_module_writes_is_read_back(rows):
    rows = [["title", "company", "city"], *rows]
    sheets = read_sheets(io.BytesIO(as_csv(rows, "utf-8-sig")), "a.csv", bool)
    assert [line.cells for found in sheets for line in found.lines] == rows


@settings(max_examples=150)
@given(
    st.sampled_from(["bom.csv", "wrapped.json", "loose.jsonl", "columns.json"]),
    st.integers(0, 400),
    st.binary(max_size=4),
)
def test_a_damaged_file_never_crashes(name, place, noise):
    data = FORMS[name] if isinstance(FORMS[name], bytes) else FORMS[name].encode()
    with contextlib.suppress(UserError):
        assert len(read(data[:place] + noise + data[place + 2 :], name)[0]) <= 5


def test_a_stray_cell_far_from_the_table_is_named_before_it_costs_gigabytes():
    with pytest.raises(UserError, match="column ALL and row 99001"):
        read(as_xlsx(TABLE, then=lambda book: book.worksheets()[0].write("ALL99001", "x")))


def test_a_stray_cell_is_named_in_a_large_sheet_too():
    def fill(book):
        for row in range(5, 605):
            book.worksheets()[0].write_formula(row, 0, "=1", None, "x" * 30_000)
        book.worksheets()[0].write("CU1000000", "x")

    with pytest.raises(UserError, match="column CU and row 1000000"):
        read(as_xlsx(TABLE, then=fill))


def as_ods(*rows):
    """Each row is its texts, how often each is repeated, and how often the row is."""

    def cell(text, times):
        content = f' office:value-type="string"><text:p>{text}</text:p></table:table-cell>' if text else "/>"
        return f'<table:table-cell table:number-columns-repeated="{times}"{content}'

    xml = "".join(
        f'<table:table-row table:number-rows-repeated="{down}">'
        f"{''.join(cell(text, across) for text in texts)}</table:table-row>"
        for texts, across, down in rows
    )
    names = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml", f'<office:body {names}><table:table table:name="S">{xml}</table:table></office:body>'
        )
    return buffer.getvalue()


def test_an_ods_may_repeat_empty_cells_but_not_a_hundred_million_filled_ones():
    table = [(row, 1, 1) for row in TABLE]
    assert values(as_ods(*table, ([""], 1024, 1_000_000)), "title") == TITLES
    with pytest.raises(UserError, match="column CV and row 900004"):
        read(as_ods(*table, (["x"], 100, 900_000)))


def test_a_cell_far_away_that_has_only_a_format_is_no_obstacle():
    def embolden(book):
        book.worksheets()[0].write_blank("XFD1048576", None, book.add_format({"bold": True}))

    assert values(as_xlsx(TABLE, then=embolden), "title") == TITLES


@pytest.mark.parametrize("length", [99, 100, 199])
def test_a_json_line_past_the_limit_does_not_take_the_next_with_it(monkeypatch, length):
    monkeypatch.setattr(objects, "MAX_ROW_LENGTH", 100)
    records, rejects = read("\n".join(['{"title": "a"}', '{"title": "b"}'.ljust(length), '{"title": "c"}']), "a.jsonl")
    assert ([record["title"] for record in records], len(rejects)) == (["a", "c"], 1)


def test_a_value_nested_a_thousand_deep_is_refused():
    with pytest.raises(UserError, match="nested"):
        read('{"title": "a", "b": ' + "[" * 1000 + "]" * 1000 + "}", "a.jsonl")
