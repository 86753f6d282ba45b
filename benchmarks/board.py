"""Job boards on loopback, in a process of their own, cheap enough to serve that the crawler is what is measured."""

import asyncio
import contextlib
import functools
import json
import multiprocessing
import time
import urllib.request
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from multiprocessing.connection import Connection
from typing import Any

from benchmarks.content import Posting, postings

PER_PAGE = 50
LIST = {"item": "div.job-card", "link": "a.job-link::attr(href)", "next": "a.next::attr(href)"}
FIELDS = {
    "title": "h1", "company": ".company-name", "salary": ".salary", "location": ".facts .place",
    "education": ".facts .edu", "experience": ".facts .exp", "published_at": ".facts time", "tags": "ul.tags li",
    "description": "div.job-intro",
}  # fmt: skip
_MENU_ITEM = '<li class="menu-item"><a class="menu-link" href="/c/{0}"><i class="icon"></i>职位分类{0}</a></li>'
# Menus, a script and a footer bring each page to about 27 KB and 500 elements, as on a real board.
_TOP = (
    "<!DOCTYPE html><html><head><meta charset=utf-8><title>招聘</title>"
    f"<script>window.config={json.dumps({f'setting{n}': 'v' * 40 for n in range(170)})}</script></head><body><nav><ul>"
    + "".join(_MENU_ITEM.format(n) for n in range(110))
    + "</ul></nav><main>"
).encode()  # fmt: skip
_BOTTOM = (
    "</main><footer>"
    + "".join(f'<p><a href="/help/{n}" title="常见问题第{n}条">常见问题第{n}条</a></p>' for n in range(60))
    + "</footer></body></html>"
).encode()


@dataclass(frozen=True)
class Board:
    postings: int
    # Seconds before each answer. None: it takes the connection and never answers.
    latency: float | None = 0.0


def recipe(name: str, origin: str, **settings: Any) -> dict[str, Any]:
    return {
        "name": name,
        "kind": "job",
        "start": [f"{origin}/list/1"],
        **settings,
        "list": LIST,
        "detail": {"fields": FIELDS},
    }


def pages_of(board: Board) -> int:
    return board.postings + -(-board.postings // PER_PAGE)


@contextlib.contextmanager
def serving(boards: Sequence[Board]) -> Iterator[list[str]]:
    """Yields each board's origin. Board number n holds `postings(size, seed=n)`."""
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("spawn").Process(target=_main, args=[boards, theirs], daemon=True)
    process.start()
    try:
        yield ours.recv()
    finally:
        process.kill()
        process.join()


def take_log(origin: str) -> list[float]:
    """When each of a board's pages was asked for, since the last call."""
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{origin}/log") as reply:
        return json.load(reply)


def _contents(board: Board, seed: int) -> dict[bytes, bytes]:
    jobs = list(postings(board.postings, seed))
    contents = {f"/job/{number}": _posting(job) for number, job in enumerate(jobs)}
    for page, first in enumerate(range(0, len(jobs), PER_PAGE), 1):
        contents[f"/list/{page}"] = "".join(
            f'<div class="job-card"><a class="job-link" href="/job/{number}">{escape(job["title"])}</a></div>'
            for number, job in enumerate(jobs[first : first + PER_PAGE], first)
        ) + (f'<a class="next" href="/list/{page + 1}">下一页</a>' if first + PER_PAGE < len(jobs) else "")
    return {path.encode(): text.encode() for path, text in contents.items()}


def _posting(job: Posting) -> str:
    safe = {name: escape(text) for name, text in job.items()}
    tags = "".join(f"<li>{tag}</li>" for tag in safe["tags"].split(","))
    lines = "".join(f"<p>{line}</p>" for line in safe["description"].splitlines())
    return (
        f'<h1>{safe["title"]}</h1><span class="salary">{safe["salary"]}</span><a class="company-name">{safe["company"]}'
        f'</a><div class="facts"><span class="place">{safe["location"]}</span><span class="edu">{safe["education"]}'
        f'</span><span class="exp">{safe["experience"]}</span><time>{safe["published_at"]}</time></div>'
        f'<ul class="tags">{tags}</ul><div class="job-intro">{lines}</div>'
    )


class _Visitor(asyncio.Protocol):
    def __init__(self, board: Board, contents: dict[bytes, bytes], log: list[float]) -> None:
        self.board, self.contents, self.log, self.received = board, contents, log, b""

    def connection_made(self, transport: Any) -> None:
        self.transport = transport

    def data_received(self, data: bytes) -> None:
        self.received += data
        if not self.received.endswith(b"\r\n\r\n"):
            return
        path, self.received = self.received.split(b" ", 2)[1], b""
        if path == b"/log":
            self.send(b"200 OK", json.dumps(self.log).encode())
            self.log.clear()
        elif self.board.latency is None:
            pass
        elif path not in self.contents:
            self.send(b"404 Not Found", b"")
        else:
            self.log.append(time.monotonic())
            body = _TOP + self.contents[path] + _BOTTOM
            asyncio.get_running_loop().call_later(self.board.latency, self.send, b"200 OK", body)

    def send(self, status: bytes, body: bytes) -> None:
        head = b"HTTP/1.1 %s\r\nContent-Type: text/html; charset=utf-8\r\nContent-Length: %d\r\n\r\n"
        if not self.transport.is_closing():
            self.transport.write(head % (status, len(body)) + body)


def _main(boards: Sequence[Board], pipe: Connection) -> None:
    loop = asyncio.new_event_loop()
    origins = []
    for seed, board in enumerate(boards):
        visitor = functools.partial(_Visitor, board, _contents(board, seed), [])
        server = loop.run_until_complete(loop.create_server(visitor, "127.0.0.1", 0, backlog=256))
        origins.append(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}")
    pipe.send(origins)
    loop.run_forever()
