import shutil
import sys
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from typing import Any

import orjson
from django.conf import settings
from django.contrib.auth import get_user_model
from django.http import QueryDict
from django.template.loader import render_to_string
from wcwidth import clip, ljust, width

from inbox.marking import set_marks
from inbox.shelves import SHELVES, Shelves, inbox_of
from records import command, outbox
from records.errors import UserError
from records.kinds import Kind, all_kinds, get_kind
from records.rows import row_of
from search import finding
from search.selection import PAGE_SIZE, parameter_names, select
from search.templatetags.showing import day
from search.views.address import Address
from search.views.items import Item, items_of, printable


class Command(command.Command):
    help = "Search from a terminal, as in: search jobs 算法 -外包 city=北京 pay_min=20k"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "words",
            nargs="*",
            help="jobs (the default), letters or articles; then words, and the search page's parameters as name=value",
        )
        parser.add_argument("--format", choices=["table", "json", "html"], default="table")
        parser.add_argument("--limit", type=int, default=PAGE_SIZE, help="how many to list (default: %(default)s)")
        parser.add_argument("--user", help="search this user's inbox; not needed where there is one account")
        parser.add_argument("--show", choices=list(SHELVES), help="a part of the inbox")
        parser.add_argument("--saved", metavar="NAME", help="start from this saved search")
        parser.add_argument("--mark-read", action="store_true", help="mark what is listed as read")

    def run_from_argv(self, argv: list[str]) -> None:
        # A leading space keeps argparse from taking `-word` for an option.
        words = [f" {word}" if word[:1] == "-" and word[:2] != "--" and word != "-h" else word for word in argv]
        super().run_from_argv(words)

    def create_parser(self, *args: Any, **kwargs: Any) -> Any:
        parser = super().create_parser(*args, **kwargs)
        # Lets words come after options as well as before.
        parser.parse_args = parser.parse_intermixed_args  # type: ignore[method-assign]
        return parser

    def handle(self, *, words: list[str], limit: int, saved: str | None, show: str | None, **options: Any) -> None:
        if not 1 <= limit <= finding.MOST_AT_ONCE:
            raise UserError(f"--limit must be from 1 to {finding.MOST_AT_ONCE}. `export` writes any number.")
        named = bool(words) and words[0] in [kind.plural for kind in all_kinds()]
        kind, words = (get_kind(words[0]), words[1:]) if named else (all_kinds()[0], words)
        personal = options["user"] or saved or show or options["mark_read"]
        shelves = Shelves(inbox_of(_user(options["user"]), kind)) if personal else None
        address = _address(kind, words, _saved_params(shelves, saved) if shelves and saved else "")
        selection = shelves.select(address.lists(), show or "inbox") if shelves else select(kind, address.lists())
        outbox.drain()
        results = finding.search(selection, limit, facets=False)
        if options["format"] == "json":
            answer = {"total": results.total, "results": [row_of(record) for record in results.records]}
            _write_bytes(orjson.dumps(answer, option=orjson.OPT_INDENT_2))
        elif options["format"] == "html":
            context = {
                "title": saved or " ".join(selection.q.split()) or kind.plural.capitalize(),
                "items": items_of(kind, results.records, selection.parsed),
                "more": results.total - len(results.records),
                "link": f"{settings.SITE_URL}/{kind.plural}/{address}",
            }
            _write_bytes(render_to_string("inbox/digest.html", context).encode())
        else:
            for line in _table(items_of(kind, results.records, selection.parsed)):
                self.stdout.write(line)
        if shelves and options["mark_read"]:
            self.stdout.flush()
            set_marks(shelves.inbox, results.groups, read=True)
        self.stderr.write(f"Listed {len(results.records):,} of {results.total:,} {kind.plural}.")


def _write_bytes(data: bytes) -> None:
    """JSON and the page are UTF-8, whatever the terminal's encoding."""
    sys.stdout.buffer.write(data + b"\n")


def _user(name: str | None) -> Any:
    users = get_user_model().objects.filter(is_active=True)
    found = list((users.filter(username=name) if name else users)[:2])
    if len(found) != 1:
        raise UserError(f"There is no user {name!r}." if name else "Say whose inbox with --user NAME.")
    return found[0]


def _saved_params(shelves: Shelves, name: str) -> str:
    searches = dict(shelves.inbox.searches.values_list("name", "params"))
    if name not in searches:
        known = ", ".join(searches) or "none"
        raise UserError(f"No search of {shelves.kind.plural} is saved as {name!r}. Saved: {known}.")
    return searches[name]


def _address(kind: Kind, words: Sequence[str], start: str) -> Address:
    names, given = parameter_names(kind), QueryDict(start, mutable=True)
    for word in words:
        name, equals, value = word.strip().partition("=")
        if not (equals and name.isascii() and name.isidentifier()):
            name, value = "q", word
        elif name not in names:
            raise UserError(f"There is no parameter {name!r} for {kind.plural}. Choose from: {', '.join(names)}.")
        given.appendlist(name, value.encode(errors="replace").decode())
    return Address.of(given, names)


def _table(items: Sequence[Item]) -> Iterator[str]:
    """Titles and details are cut to fit, and links never: a cut one could not be opened."""
    titles = [printable(item.record.title) for item in items]
    details = [" · ".join(item.facts) for item in items]
    room = max(shutil.get_terminal_size((200, 0)).columns - 16, 60)
    first = min(max(map(width, titles), default=0), room * 2 // 5)
    second = min(max(map(width, details), default=0), room - first)
    for item, title, detail in zip(items, titles, details, strict=True):
        cells = [_cell(day(item.record.published_at), 10), _cell(title, first), _cell(detail, second)]
        yield "  ".join([*cells, printable(item.link)])


def _cell(text: str, room: int) -> str:
    return ljust(text, room) if width(text) <= room else clip(text, 0, room - 1) + "…"
