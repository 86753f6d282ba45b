"""Turns what a source wrote into a draft of a record. This touches no database, so any process can do it."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import orjson

from records.addresses import clean_url
from records.dates import read_date
from records.errors import Rejected
from records.hashing import hash64
from records.kinds import Kind, Raw, Values


@dataclass(slots=True)
class Draft:
    raw: Raw
    # Every column that comes from the source; `store` adds the id and the group.
    values: Values

    @property
    def key(self) -> int:
        return self.values["key"]


def make_draft(kind: Kind, raw: Raw, *, source: str, as_of: datetime, extra: Mapping[str, str] | None = None) -> Draft:
    """`raw` may hold blanks. `as_of` is when the source showed this, in the configured zone."""
    raw = {name: value for name in kind.fields if (value := _trim(raw.get(name), name in kind.many))}
    extra = {name: text for name, value in (extra or {}).items() if (text := _trim_text(value))}
    if "title" not in raw:
        raise Rejected("it gives no title")
    url = clean_url(str(raw["url"])) if "url" in raw else None
    if url:
        raw["url"] = url
    digest = hash64(orjson.dumps([raw, extra], option=orjson.OPT_SORT_KEYS))
    in_columns = {"title", *kind.verbatim, *(["url"] if url else [])}
    values = {
        "key": hash64(url) if url else digest,
        "url": url,
        "source": source,
        "title": raw["title"],
        "published_at": read_date(str(raw.get("published_at", "")), as_of),
        "raw": {name: value for name, value in raw.items() if name not in in_columns},
        "as_of": as_of,
        "extra": extra,
        "digest": digest,
        **{name: raw.get(name) for name in kind.verbatim},
        **kind.read(raw, as_of),
    }
    return Draft(raw, values)


def raw_of(kind: Kind, row: Mapping[str, Any]) -> Raw:
    """What the source wrote, from a stored record's columns."""
    return {name: row[name] for name in ("url", "title", *kind.verbatim) if row[name]} | row["raw"]


def _trim(value: str | list[str] | None, many: bool) -> str | list[str] | None:
    if not value:
        return None
    if isinstance(value, str):
        text = _trim_text(value)
        return [text] if many and text else text
    texts = [text for item in value if (text := _trim_text(item))]
    return texts if many else "\n".join(texts)


def _trim_text(text: str) -> str:
    # PostgreSQL cannot store NUL.
    return text.replace("\0", "").strip()
