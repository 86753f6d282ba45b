import csv
import io
from datetime import datetime
from zoneinfo import ZoneInfo

import xlsxwriter

from records.kinds import get_kind
from records.tables.columns import read_choices
from records.tables.converting import convert
from records.tables.importing import import_batches, read_batches
from records.tables.summary import Summary
from records.tables.table import Options

AS_OF = datetime(2024, 3, 15, 10, tzinfo=ZoneInfo("Asia/Shanghai"))
TEXT = "岗位职责：1、负责数据仓库的建模与开发；2、参与实时计算平台的建设，保障数据质量。任职要求：熟悉 SQL。"
HEADER = ["职位名称", "公司名称", "薪资", "工作地点", "链接"]
ROWS = [
    ["数据工程师", "青禾科技有限公司", "15-25K", "北京-海淀区", "https://jobs.example.com/1"],
    ["会计", "远山商贸有限公司", "6-8千", "成都", "https://jobs.example.com/2"],
    ["测试经理", "白鹭网络有限公司", "面议", "杭州", "https://jobs.example.com/3"],
]
TITLES = [row[0] for row in ROWS]


def as_csv(rows, encoding="utf-8", **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **dialect).writerows(rows)
    return buffer.getvalue().encode(encoding)


def as_xlsx(*sheets, then=lambda book: None):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"default_date_format": "yyyy-mm-dd", "strings_to_urls": False}) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
        then(book)
    return buffer.getvalue()


def batches(data, name="table.csv", kind="job", choose=""):
    data = as_csv(data) if isinstance(data, list) else data.encode() if isinstance(data, str) else data
    return read_batches(get_kind(kind), io.BytesIO(data), name, Options("test", AS_OF, {"": read_choices([choose])}))


def read(data, *args, **options):
    """The columns of each draft, and the rejected rows."""
    done = [convert(batch) for batch in batches(data, *args, **options)]
    return [draft.values for part in done for draft in part.drafts], [row for part in done for row in part.rejects]


def values(data, *names, **options):
    records, rejects = read(data, **options)
    assert rejects == []
    return [record[names[0]] if len(names) == 1 else tuple(record[name] for name in names) for record in records]


def load(data, *args, **options):
    summary = Summary()
    for done in import_batches(batches(data, *args, **options)):
        summary.add(done.summary)
    return summary
