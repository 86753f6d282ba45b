import csv
from argparse import ArgumentParser
from datetime import datetime
from pathlib import Path
from typing import Any

from django.utils import timezone

from records import bulk, command, outbox
from records.drafts import make_draft
from records.kinds import get_kind
from records.store import store

HEADERS = {
    "岗位名称": "title", "链接": "url", "薪酬": "salary", "地区": "location", "学历": "education", "标签": "tags",
    "工作经验": "experience", "发布时间": "published_at", "公司名称": "company", "职位描述": "description",
}  # fmt: skip


class Command(command.Command):
    help = "Read table files."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("what")
        parser.add_argument("paths", nargs="+", type=Path)
        parser.add_argument("--as-of", type=datetime.fromisoformat)

    def handle(self, *, what: str, paths: list[Path], as_of: datetime | None, **options: Any) -> None:
        kind, as_of = get_kind(what), timezone.make_aware(as_of) if as_of else timezone.localtime()
        for path in paths:
            with path.open(encoding="utf-8-sig", newline="") as file:
                rows = ({HEADERS.get(name, name): cell for name, cell in row.items()} for row in csv.DictReader(file))
                for batch in bulk.chunks(rows):
                    store(kind, [make_draft(kind, row, source=path.stem, as_of=as_of) for row in batch])
        outbox.drain()
