"""The demo's sites, each of another shape, and their recipes."""

import json
from collections.abc import Callable, Iterable
from random import Random

from django.utils import timezone

from config.demo import content
from config.demo.content import Item
from records.bulk import chunks

RECIPES = [
    """
    name = "demo-招聘网"
    kind = "job"
    start = ["ORIGIN/board/1"]
    list = { item = "li", link = "a::attr(href)", next = "a.next::attr(href)" }
    [detail.fields]
    title = "h1"
    company = ".company"
    salary = ".salary"
    location = ".location"
    education = ".education"
    experience = ".experience"
    published_at = ".date"
    tags = "em"
    description = "article"
    """,
    """
    name = "demo-校招平台"
    kind = "job"
    start = ["ORIGIN/api/jobs"]
    list.item = "jobs"
    list.link = { select = "id", template = "/campus/{}" }
    [list.fields]
    title = "title"
    company = "company"
    salary = "salary"
    location = "location"
    education = "education"
    experience = "experience"
    published_at = "date"
    tags = "tags"
    description = "join('<br>', lines)"
    """,
    """
    name = "demo-校园论坛"
    kind = "job"
    start = ["ORIGIN/forum/1"]
    list = { item = "li", link = "a", fields = { title = "a", published_at = ".date", heat = ".heat" } }
    detail.fields.description = "article"
    """,
    """
    name = "demo-市民信箱"
    kind = "letter"
    start = ["ORIGIN/letters/{page}"]
    list = { item = "li", link = "a::attr(href)" }
    [detail.fields]
    title = "h1"
    category = ".category"
    published_at = ".date"
    question = ".question"
    agency = ".agency"
    replied_at = ".replied"
    reply = ".reply"
    """,
    r"""
    name = "demo-就业新闻"
    kind = "article"
    start = ["ORIGIN/news/1"]
    follow = { list = ['/news/\d+$'], detail = ['/news/item/'] }
    """,
]


def pages() -> dict[str, str]:
    """Every page of every site, by path."""
    rng, today = Random(1), timezone.localdate()
    jobs = content.postings(rng, today, 260)
    board, campus, forum = jobs[0::2] + jobs[1::4], jobs[3::8], jobs[7::16]
    reposts = [
        job | {"title": f"【急聘】{job['title']}", "lines": [*job["lines"], "期待你的加入！"]} for job in board[::5]
    ]
    posts = [job | {"title": f"【内推】{job['company']}{job['location'][:2]}招{job['title']}"} for job in forum]
    feed = [job | {"id": number} for number, job in enumerate(campus + reposts)]
    return {
        "/api/jobs": json.dumps({"jobs": feed}, default=str),
        **_site("board", sorted(board, key=lambda job: job["date"], reverse=True), _posting),
        **_site("forum", posts, _article),
        **_site("letters", content.letters(rng, today, 80), _letter),
        **_site("news", content.articles(rng, today, 24), _article),
    }


def _site(name: str, items: list[Item], detail: Callable[[Item], str]) -> dict[str, str]:
    made = {f"/{name}/item/{number}": f"<h1>{item['title']}</h1>{detail(item)}" for number, item in enumerate(items)}
    for page, rows in enumerate(chunks(enumerate(items), 20), 1):
        links = (f'<a href="item/{number}">{item["title"]}</a>{_parts(item, "date heat")}' for number, item in rows)
        more = f'<a class="next" href="{page + 1}">下一页</a>' if page * 20 < len(items) else ""
        made[f"/{name}/{page}"] = f"<ul>{_each('li', links)}</ul>{more}"
    return made


def _posting(job: Item) -> str:
    return _parts(job, "company salary location education experience") + _each("em", job["tags"]) + _article(job)


def _article(item: Item) -> str:
    return f"{_parts(item, 'date')}<article>{_each('p', item['lines'])}</article>"


def _letter(letter: Item) -> str:
    return _parts(letter, "category date question agency" + (" replied reply" if letter["replied"] else ""))


def _parts(item: Item, names: str) -> str:
    return "".join(f'<div class="{name}">{item[name]}</div>' for name in names.split() if name in item)


def _each(tag: str, texts: Iterable[str]) -> str:
    return "".join(f"<{tag}>{text}</{tag}>" for text in texts)
