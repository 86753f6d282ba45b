"""Folders of saved pages: importing them, and writing the archive out as such."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import orjson
from django.utils.text import slugify

from crawler.archive import Kept, kept_pages
from crawler.faults import Reason, describe
from crawler.fetch.messages import MAX_BYTES, Reply
from crawler.models import Site
from crawler.recipe.compiling import compile_recipe
from crawler.recipe.files import from_file, to_toml
from crawler.recipe.secrets import masked
from crawler.rereading import BATCH, Batch, Read, read_batch
from crawler.sites import find_recipe
from records import bulk
from records.archives import PAGE_ENDINGS
from records.errors import UserError
from records.kinds import Kind
from records.parallel import parallel_map
from records.store import store

# Beside the pages of each exported site: its recipe, and what the pages themselves do not say.
RECIPE_FILE, INDEX_FILE = "recipe.toml", "pages.index"
_ADDRESS = re.compile(rb"(?:\xef\xbb\xbf)?\s*<url>([^<\n]*)</url>\r?\n?")


@dataclass
class Summary:
    read: int = 0
    new: int = 0
    updated: int = 0
    folded: int = 0
    rejected: int = 0


@dataclass
class Files:
    """Files that one recipe reads, each with its line of an export's index, if there is one."""

    recipe: str
    source: str
    is_detail: bool
    as_of: datetime | None
    files: list[tuple[Path, dict[str, Any]]]


def holds_pages(path: Path) -> bool:
    if not path.is_dir():
        return path.suffix.lower() in PAGE_ENDINGS
    return any(file.suffix.lower() in PAGE_ENDINGS or file.name == INDEX_FILE for file in path.rglob("*"))


def import_pages(
    kind: Kind,
    paths: Sequence[Path],
    recipe: str | None,
    as_of: datetime | None,
    report: Callable[[str], None],
    *,
    source: str | None = None,
    progress: Callable[[int], object] = lambda count: None,
) -> Summary:
    """`report` is told of each file that could not be read. The caller drains the outbox."""
    summary = Summary()
    for count, read in parallel_map(_read_files, list(find_files(kind, paths, recipe, as_of, source))):
        stored = store(kind, read.drafts)
        summary.read += count
        summary.new += stored.new
        summary.updated += stored.updated
        summary.folded += stored.folded
        summary.rejected += len(read.problems)
        for name, problem in read.problems:
            report(f"{name}: {problem}")
        progress(count)
    return summary


def find_files(
    kind: Kind, paths: Sequence[Path], recipe: str | None, as_of: datetime | None, source: str | None
) -> Iterator[Files]:
    chosen = find_recipe(recipe) if recipe else None
    usual = chosen or (find_recipe(kind.default_recipe) if kind.default_recipe else None)
    found = False
    for path in paths:
        groups = [(chosen or own, files) for own, files in _exported_sites(path, kind)]
        if not any(path.glob(f"**/{INDEX_FILE}")):
            names = (
                sorted(file for file in path.rglob("*") if file.suffix.lower() in PAGE_ENDINGS)
                if path.is_dir()
                else [path]
            )
            # With no recipe, pages are read by their schema.org markup or as articles.
            unaided = {"name": path.resolve().stem[:100] or "pages", "kind": kind.name, "start": ["http://localhost/"]}
            groups = [(usual or unaided, [(file, {}) for file in names])]
        for data, files in groups:
            compiled = compile_recipe(data)
            if compiled.kind is not kind:
                raise UserError(f"The recipe {compiled.name} reads {compiled.kind.plural}, not {kind.plural}.")
            # Reading needs no password, and a queued batch should hold none.
            toml = to_toml(masked(data))
            for chunk in bulk.chunks(files, BATCH):
                found = True
                yield Files(toml, source or compiled.name, compiled.fetches_details, as_of, chunk)
    if not found:
        raise UserError(f"There are no saved pages of {kind.plural} in {', '.join(map(str, paths))}.")


def _exported_sites(folder: Path, kind: Kind) -> Iterator[tuple[dict[str, Any], list[tuple[Path, dict[str, Any]]]]]:
    for index in sorted(folder.glob(f"**/{INDEX_FILE}")):
        data = from_file(index.with_name(RECIPE_FILE))
        if data.get("kind") in (kind.name, kind.plural):
            try:
                lines = [orjson.loads(line) for line in index.read_bytes().splitlines()]
                yield data, [(index.with_name(line["file"]), line) for line in lines]
            except (ValueError, KeyError, TypeError) as error:
                raise UserError(f"{index} is damaged: {error}") from None


def load(files: Files) -> Batch:
    batch = Batch(files.recipe, files.source, [])
    for path, known in files.files:
        try:
            with path.open("rb") as file:
                status = os.fstat(file.fileno())
                body, modified = file.read(min(status.st_size, MAX_BYTES) + 1), status.st_mtime
        except OSError as error:
            batch.problems.append((str(path), error.strerror or str(error)))
            continue
        if len(body) > MAX_BYTES:
            batch.problems.append((str(path), describe(Reason.TOO_LARGE)))
            continue
        url = ""
        if match := _ADDRESS.match(body):
            url, body = match[1].decode(errors="replace").strip(), body[match.end() :]
        headers = {"Content-Type": known.get("content_type", "")}
        reply = Reply(known.get("url", url), 200, headers, body, encoding=known.get("encoding", ""))
        when = (
            datetime.fromisoformat(known["fetched_at"])
            if known
            else files.as_of or datetime.fromtimestamp(modified, UTC)
        )
        is_detail = known.get("is_detail", files.is_detail)
        batch.pages.append(Kept(str(path), reply, when, is_detail, url, known.get("listed", {})))
    return batch


def _read_files(files: Files) -> tuple[int, Read]:
    return len(files.files), read_batch(load(files))


def export_pages(folder: Path) -> int:
    """A folder for each site. Each page is as it was fetched, after a line that gives its address."""
    count = 0
    for site in Site.objects.filter(copy__isnull=False).distinct():
        target = folder / f"{slugify(site.name, allow_unicode=True)[:60]}-{site.id}"
        target.mkdir(parents=True, exist_ok=True)
        (target / RECIPE_FILE).write_text(to_toml(masked(site.data)), encoding="utf-8")
        with (target / INDEX_FILE).open("wb") as index:
            for number, page in enumerate(kept_pages(site), 1):
                reply, name = page.reply, f"{number:07}.html"
                address = (page.listed_url if page.is_detail else reply.url).replace("<", "%3C")
                (target / name).write_bytes(f"<url>{address}</url>\n".encode() + reply.body)
                line = {
                    "file": name, "url": reply.url, "content_type": reply.content_type, "encoding": reply.encoding,
                    "fetched_at": page.fetched_at, "is_detail": page.is_detail, "listed": page.listed,
                }  # fmt: skip
                index.write(orjson.dumps(line) + b"\n")
                count += 1
    return count
