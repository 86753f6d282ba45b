"""The index in the data folder. A file names the folder in use, so that a rebuilt one takes over in one step."""

import os
import re
import shutil
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import tantivy
from django.conf import settings
from django.utils.translation import gettext as _

from records.kinds import Kind
from search.engines import Entry
from search.engines.mapped import paging_out
from search.engines.tantivy_lists import LISTED, listed
from search.engines.tantivy_search import DAMAGED, Snapshot, condemn, is_failure
from search.errors import NoIndex, Unavailable
from search.fields import Type, fields_of, signature

# This sets the size of a segment, and so of a merge, which reads eight or more through memory.
WRITER_MEMORY = 55_000_000

# By kind: the folder and the content of its meta.json, which every commit changes, and what was opened then.
_opened: dict[Kind, tuple[tuple[Path, bytes], Snapshot]] = {}


def open_index(kind: Kind) -> Snapshot:
    folder = _current(kind)
    try:
        state = (folder, (folder / "meta.json").read_bytes())
        known = _opened.get(kind)
        if not known or known[0] != state:
            known = _opened[kind] = (state, Snapshot(_open(folder), folder, fields_of(kind)))
    except BaseException as error:
        if not is_failure(error):
            raise
        if _current(kind) != folder:
            return open_index(kind)
        condemn(folder)
        raise NoIndex from error
    return known[1]


def is_built(kind: Kind) -> bool:
    try:
        open_index(kind)
    except NoIndex:
        return False
    return True


class Writer:
    def __init__(self, kind: Kind, index: tantivy.Index) -> None:
        self.schema = index.schema
        self.lists = [name for name, type_ in fields_of(kind).items() if type_ is Type.LIST]
        # One thread keeps up with the Python that feeds it, and more would make more segments to search.
        self.writer = index.writer(WRITER_MEMORY, 1)

    def put(self, entries: Sequence[Entry], replaced: Sequence[int]) -> None:
        if replaced:
            self.writer.delete_documents_by_query(tantivy.Query.term_set_query(self.schema, "group", replaced))
        for entry in entries:
            entry[LISTED] = listed(self.lists, entry)
            self.writer.add_document(tantivy.Document.from_dict(entry, self.schema))

    def commit(self) -> None:
        self.writer.commit()


@contextmanager
def updating(kind: Kind) -> Iterator[Writer]:
    folder = _current(kind)
    with _failures_reported(folder), _writing(kind, _open(folder)) as writer:
        yield writer
    # This lets go of the files of merged segments.
    _opened.pop(kind, None)


@contextmanager
def rebuilding(kind: Kind) -> Iterator[Writer]:
    folder = _root(kind) / f"{signature(kind)}-{uuid.uuid4().hex[:12]}"
    with _failures_reported(folder):
        _remove_unused(kind)
        folder.mkdir(parents=True)
        index = tantivy.Index(_schema(kind), str(folder))
        index.config_reader("manual")
        with _writing(kind, index) as writer:
            yield writer
            writer.commit()
        with (folder / "current").open("w", encoding="ascii") as file:
            file.write(folder.name)
            file.flush()
            os.fsync(file.fileno())
        (folder / "current").replace(_root(kind) / "current")
    _opened.pop(kind, None)
    _remove_unused(kind)


@contextmanager
def _writing(kind: Kind, index: tantivy.Index) -> Iterator[Writer]:
    writer = Writer(kind, index)
    with paging_out(_root(kind)):
        try:
            yield writer
        finally:
            # This drops what was not committed, and releases tantivy's lock.
            writer.writer.wait_merging_threads()


@contextmanager
def _failures_reported(folder: Path) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        if not is_failure(error):
            raise
        # A full disk passes, and a rebuild would not help it.
        if re.search("corrupt|panic|does ?not ?exist", repr(error), re.IGNORECASE):
            condemn(folder)
        raise Unavailable(_("The search index cannot be written: %(cause)s") % {"cause": error}) from error


def _root(kind: Kind) -> Path:
    return settings.HOME / "index" / kind.plural


def _current(kind: Kind) -> Path:
    try:
        folder = _root(kind) / (_root(kind) / "current").read_text(encoding="ascii")
    except FileNotFoundError, UnicodeError:
        raise NoIndex from None
    if not folder.name.startswith(signature(kind)) or (folder / DAMAGED).exists():
        raise NoIndex
    return folder


def _remove_unused(kind: Kind) -> None:
    """Older indexes, and those that a killed rebuild left. Windows keeps what is still open until the next time."""
    used = None
    with suppress(NoIndex):
        used = _current(kind)
    for folder in _root(kind).glob("*-*"):
        if folder != used:
            shutil.rmtree(folder, ignore_errors=True)


def _open(folder: Path) -> tantivy.Index:
    index = tantivy.Index.open(str(folder))
    # The default starts a thread that polls for commits.
    index.config_reader("manual")
    return index


def _schema(kind: Kind) -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field(LISTED, tokenizer_name="raw", index_option="basic")
    for name, type_ in fields_of(kind).items():
        if type_ is Type.TEXT:
            builder.add_text_field(name, tokenizer_name="whitespace")
        elif type_ in (Type.KEYWORD, Type.LIST):
            builder.add_text_field(name, fast=True, tokenizer_name="raw", index_option="basic")
        elif type_ is Type.NUMBER:
            builder.add_float_field(name, fast=True)
        else:
            builder.add_integer_field(name, fast=True, indexed=name == "group")
    return builder.build()
