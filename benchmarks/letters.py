"""`import letters` of saved pages, through to searchable, beside BeautifulSoup on one core only extracting."""

import argparse
import json
import random
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.content import postings
from benchmarks.crawl import read
from benchmarks.measure import COST_HEADER, Cost, gleanery, measure, print_table, take_turns
from records.processes import cores

ROUNDS = 3
# With these, a page has about 11 KB and 115 elements, as the Beijing letter box's do.
_HEAD = (
    "".join(f"<script>var setting{n} = '{'v' * 30}';</script>\n\n" for n in range(24))
    + "<!DOCTYPE html>\n<html><head><meta charset=utf-8>\n"
    + "".join(f'<meta name="Meta{n}" content="政府门户网站的第{n}项说明">\n' for n in range(22))
    + "".join(f'<link rel="stylesheet" href="/static/css/part{n}.css">\n' for n in range(10))
    + f"<style>{'.rule { margin: 0 auto; padding: 0; } ' * 125}</style>"
    + '<meta name="Keywords" content="建议类信件详细信息"></head><body><div class="container">\n'
    + "".join(f'<div class="col-xs-2 crumb"><a href="/c/{n}">栏目{n}</a></div>\n' for n in range(18))
)
_BOX = """<div class="row clearfix my-5 o-border p-2"><div class="col-xs-12 column o-border-bottom2">
<div class="col-xs-2 mb-2"><img src="/icon.png"></div><div class="col-xs-10 o-font4 my-2"><strong>{}</strong></div>
{}</div><div class="col-xs-12 column {}">{}</div></div>
"""


def write_pages(folder: Path, size: int) -> list[tuple[str, str, str]]:
    """Returns each letter's title, question and reply."""
    rng, letters = random.Random(0), []
    for number, job in enumerate(postings(size)):
        lines = job["description"].splitlines()
        title, question, reply = f"关于{job['title']}的建议", "\n".join(lines[1:5]), "\n".join(lines[-5:])
        sent = (
            f'<div class="text-muted">来信人：匿名用户</div><div class="text-muted">时间：{job["published_at"]}</div>'
        )
        replied = f'<div class="col-sm-3 my-2">答复时间：2024-04-{rng.randint(1, 28):02}</div>'
        boxes = _BOX.format(title, sent, "p-2 text-muted mx-2", question) + _BOX.format(
            f"第{rng.randint(1, 30)}局", replied, "p-4 text-muted my-3", reply
        )
        page = f"<url>https://letters.example.com/detail?id={number}</url>\n{_HEAD}{boxes}</div></body></html>"
        (folder / f"{number}.html").write_text(page, "utf-8")
        letters.append((title, question, reply))
    return letters


def extract_with_soup(folder: Path, output: Path) -> None:
    """On lxml, which is BeautifulSoup's fastest parser."""
    from bs4 import BeautifulSoup

    with output.open("w", encoding="utf-8") as file:
        for path in folder.iterdir():
            asked, answered = BeautifulSoup(path.read_text("utf-8"), "lxml").select("div.o-border")
            sender, sent, question = asked.select("div.text-muted")
            found = {
                "title": asked.strong, "sender": sender, "published_at": sent, "question": question,
                "agency": answered.strong, "replied_at": answered.select_one("div.col-sm-3"),
                "reply": answered.select_one("div.p-4"),
            }  # fmt: skip
            print(json.dumps({name: tag and tag.get_text().strip() for name, tag in found.items()}), file=file)


def compare(size: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        home, pages, ours, theirs = (Path(name, part) for part in ("home", "pages", "ours.jsonl", "theirs.jsonl"))
        pages.mkdir()
        letters = sorted(write_pages(pages, size))

        def run_gleanery() -> Cost:
            shutil.rmtree(home, ignore_errors=True)
            return gleanery(home, "import", "letters", pages)

        soup = partial(measure, [sys.executable, "-m", __spec__.name, "--soup", pages, theirs])
        costs = take_turns({"Gleanery": run_gleanery, "BeautifulSoup, only extracting": soup}, ROUNDS)
        gleanery(home, "export", "letters", "--query", "建议", "--output", ours)
        for path in (ours, theirs):
            if sorted((row["title"], row["question"], row["reply"]) for row in read(path)) != letters:
                sys.exit(f"{path.name} does not hold the {size} letters.")
    print(f"{size:,} saved letters on {cores()} cores.\n")
    wall = costs["Gleanery"].wall
    print_table(
        ["Saved letters", "Pages a second", "Gleanery is", *COST_HEADER],
        (
            [label, f"{size / cost.wall:,.0f}", f"{cost.wall / wall:.1f}×", *cost.cells()]
            for label, cost in costs.items()
        ),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=10_000)
    parser.add_argument("--soup", type=Path, nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.soup:
        extract_with_soup(*options.soup)
    else:
        compare(options.size)


if __name__ == "__main__":
    main()
