"""Turns what a source wrote into a draft of a record. This touches no database, so any process can do it."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import orjson
from django.utils.translation import gettext as _

from records.addresses import clean_url
from records.dates import read_date
from records.errors import Rejected
from records.folding.rules import Sketch, make_sketch
from records.hashing import hash64
from records.kinds import Kind, Raw, Values

# The one date that may lie ahead. A record closes when it passes.
END_DATE = "expires_at"


@dataclass(slots=True)
class Draft:
    raw: Raw
    # Every column that comes from the source; `store` adds the id and the group.
    values: Values
    sketch: Sketch | None = None
    is_sketched: bool = False

    @property
    def key(self) -> int:
        return self.values["key"]


def make_draft(
    kind: Kind,
    raw: Raw,
    *,
    source: str,
    as_of: datetime,
    extra: Mapping[str, str] | None = None,
    first_seen: Mapping[str, str] | None = None,
) -> Draft:
    """`raw` may hold blanks. `as_of` is when the source showed this, in the configured zone.

    `first_seen` gives, in ISO 8601, an earlier time for any date that should count from then.
    """
    raw = _trimmed(kind, raw)
    extra = {name: text for name, value in extra.items() if (text := _trim_text(value))} if extra else {}
    if "title" not in raw:
        raise Rejected(_("it gives no title"))
    url = clean_url(str(raw["url"])) if "url" in raw else None
    if url:
        raw["url"] = url
    try:
        digest = hash64(orjson.dumps([raw, extra], option=orjson.OPT_SORT_KEYS))
    except orjson.JSONEncodeError:
        # An API that cuts a text in the middle of an emoji leaves half a character, which no database stores.
        raw, extra = json.loads(json.dumps([raw, extra], ensure_ascii=False).encode(errors="replace"))
        return make_draft(kind, raw, source=source, as_of=as_of, extra=extra, first_seen=first_seen)
    rest = raw.copy()
    dated, first_seen = _fix_dates(raw, as_of, first_seen) if first_seen else (raw, None)
    values: Values = {
        "key": hash64(url) if url else digest,
        "url": url and rest.pop("url"),
        "source": source,
        "title": rest.pop("title"),
        "published_at": read_date(str(dated.get("published_at", "")), as_of),
        "raw": rest,
        "as_of": as_of,
        "first_seen": first_seen,
        "extra": extra,
        "digest": digest,
    }
    for name in kind.verbatim:
        values[name] = rest.pop(name, None)
    values |= kind.read(dated, as_of)
    return Draft(raw, values)


def redraft(kind: Kind, old: Values, raw: Raw, extra: Mapping[str, str], as_of: datetime) -> Draft:
    """A stored row's next draft. A date whose text is unchanged, such as 3天前, counts from when it was first seen."""
    first_seen = {
        name: (old["first_seen"] or {}).get(name) or old["as_of"].isoformat()
        for name, value in old["raw"].items()
        if name.endswith("_at") and raw.get(name) == value
    }
    return make_draft(kind, raw, source=old["source"], as_of=as_of, extra=extra, first_seen=first_seen)


def add_sketches(kind: Kind, drafts: Iterable[Draft]) -> None:
    """Storing does this where it has not been done. Done before, it takes no lock, and any core will do."""
    for draft in drafts:
        if not draft.is_sketched:
            draft.sketch, draft.is_sketched = make_sketch(kind, draft.values), True
            if draft.sketch and draft.sketch.by_text:
                draft.sketch.band_keys()


def _fix_dates(raw: Raw, as_of: datetime, first_seen: Mapping[str, str]) -> tuple[Raw, dict[str, str] | None]:
    """Spell out the dates that would read differently now, and keep the times of only those."""
    dated, needed = dict(raw), {}
    for name in first_seen.keys() & raw.keys():
        value, seen = raw[name], datetime.fromisoformat(first_seen[name]).astimezone(as_of.tzinfo)
        texts = [value] if isinstance(value, str) else value
        then, now = ([read_date(text, time, end=name == END_DATE) for text in texts] for time in (seen, as_of))
        if then != now:
            spelled = [moment.isoformat() if moment else "" for moment in then]
            dated[name], needed[name] = spelled[0] if isinstance(value, str) else spelled, seen.isoformat()
    return dated, needed or None


def raw_of(kind: Kind, row: Mapping[str, Any]) -> Raw:
    """What the source wrote, from a stored record's columns."""
    return {name: row[name] for name in ("url", "title", *kind.verbatim) if row[name]} | row["raw"]


def _trimmed(kind: Kind, raw: Raw) -> Raw:
    """The kind's fields that are not blank, each as a list or a text, as the kind has it."""
    fields: Raw = {}
    for name in kind.fields:
        if not (value := raw.get(name)):
            continue
        if isinstance(value, str):
            # Nearly every field comes here, and calling `_trim_text` would take longer than its work.
            if text := _trim_text(value) if "\0" in value else value.strip():
                fields[name] = [text] if name in kind.many else text
        elif texts := list(filter(None, map(_trim_text, value))):
            fields[name] = texts if name in kind.many else "\n".join(texts)
    return fields


def _trim_text(text: str) -> str:
    # PostgreSQL cannot store NUL.
    return text.replace("\0", "").strip()
