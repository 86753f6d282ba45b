"""schema.org markup, as JSON-LD or microdata, and what a JobPosting says in recipe fields."""

import html
import json
from collections.abc import Iterator
from typing import Any

import pyjson5
from lxml import etree

from crawler.extract.document import MAX_JSON_DEPTH, Document, Element, without_half_emoji
from crawler.extract.fields import Fields
from crawler.extract.text import plain_text, visible_text

Thing = dict[str, Any]
POSTING_FIELDS = frozenset(
    {"title", "published_at", "company", "salary", "location", "education", "experience", "tags", "description",
     "expires_at"}
)  # fmt: skip
_PERIODS = {
    "hour": "hour",
    "day": "day",
    "dai": "day",
    "week": "week",
    "month": "month",
    "year": "year",
    "annu": "year",
}
_SCOPES = etree.XPath("//*[@itemtype]")
_MAX_NESTING = 8


def things(document: Document, *types: str) -> list[Thing]:
    """What the page marks up as any of these types, in page order. JSON-LD goes before microdata."""
    if not any(_mentions(document.text, name) for name in types):
        return []
    if document.format == "json":
        return list(_typed(document.root, types))
    scripts = (script for script in document.root.iter("script") if "ld+json" in script.get("type", "").lower())
    return [thing for script in scripts for thing in _typed(_decode(without_half_emoji(script.text or "")), types)] or [
        _microdata(scope) for scope in _SCOPES(document.root) if _is_one_of(scope.get("itemtype").split(), types)
    ]


def _mentions(text: str, name: str) -> bool:
    """Every page of a crawl is asked. A search for one capital is far quicker than for a word, and narrows it."""
    first = text.find(name[0])
    return first >= 0 and text.find(name, first, text.rfind(name[0]) + len(name)) >= 0


def _decode(source: str) -> Any:
    # Sites wrap it in comments or CDATA, escape it as HTML, and leave raw line breaks in strings, or trailing commas.
    source = source if '"' in source else html.unescape(source)
    start = min((at for at in (source.find("{"), source.find("[{")) if at >= 0), default=0)
    source = source.strip() if source.lstrip().startswith("[") else source[start:]
    try:
        return json.JSONDecoder(strict=False).raw_decode(source)[0]
    except ValueError, RecursionError:
        try:
            return pyjson5.decode(source.replace("\r", "").replace("\n", " "), maxdepth=MAX_JSON_DEPTH, some=True)
        except pyjson5.Json5DecoderException:
            return None


def _typed(value: Any, types: tuple[str, ...], depth: int = 0) -> Iterator[Thing]:
    if isinstance(value, dict) and _is_one_of(_each(value.get("@type")), types):
        yield value
    elif isinstance(value, dict | list) and depth < _MAX_NESTING:
        for part in value.values() if isinstance(value, dict) else value:
            yield from _typed(part, types, depth + 1)


def _is_one_of(written: list[Any], types: tuple[str, ...]) -> bool:
    return any(str(name).rstrip("/").rpartition("/")[2].rpartition(":")[2] in types for name in written)


def _microdata(scope: Element, depth: int = 0) -> Thing:
    thing: Thing = {}
    waiting = list(scope.iterchildren(etree.Element, reversed=True))
    while waiting:
        element = waiting.pop()
        nested = element.get("itemscope") is not None
        for name in element.get("itemprop", "").split():
            inner = _microdata(element, depth + 1) if nested and depth < _MAX_NESTING else None
            written = element.get("content") or element.get("datetime") or (name == "url" and element.get("href"))
            thing.setdefault(name, []).append(inner or written or element)
        if not nested:
            waiting.extend(element.iterchildren(etree.Element, reversed=True))
    return thing


def read_posting(posting: Thing) -> Fields:
    fields: Fields = {
        "title": said(posting, "title", "name"),
        "published_at": said(posting, "datePosted"),
        "expires_at": said(posting, "validThrough"),
        "company": said(posting, "hiringOrganization"),
        "location": _place(posting),
        "salary": _pay(posting),
        "education": _brief(said(posting, "educationRequirements")),
        "experience": _experience(_first(posting.get("experienceRequirements"))),
        "tags": [text for skill in _each(posting.get("skills")) if (text := _brief(_text(skill)))],
        "description": _description(posting),
    }
    return {name: value for name, value in fields.items() if value}


def said(thing: Any, *names: str) -> str:
    """The text of the first of these properties that has any."""
    values = (value for name in names for value in _each(thing.get(name))) if isinstance(thing, dict) else ()
    return next(filter(None, map(_text, values)), "")


def _text(value: Any) -> str:
    if isinstance(value, dict):
        return said(value, "name", "legalName", "@value", "credentialCategory", "description")
    if isinstance(value, Element):
        return visible_text(value)
    text = plain_text(value) if isinstance(value, str) else str(value) if type(value) in (int, float) else ""
    return "" if text.lower() in ("unavailable", "null", "undefined", "n/a") else text


def _each(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _first(value: Any) -> Any:
    return next(iter(_each(value)), None)


def _brief(text: str) -> str:
    """Sites put whole sections where a word or two is meant."""
    return text if len(text) <= 120 and "\n" not in text else ""


def _description(posting: Thing) -> str:
    text = "\n".join(filter(None, map(_text, _each(posting.get("description")))))
    for name in ("responsibilities", "qualifications", "educationRequirements", "experienceRequirements", "skills"):
        section = said(posting, name)
        if (not text or not _brief(section)) and section[:60] not in text:
            text = f"{text}\n{section}".strip()
    return text


def _place(posting: Thing) -> str:
    places = []
    for place in _each(posting.get("jobLocation")):
        address = _first(place.get("address", place)) if isinstance(place, dict) else place
        parts = [said(address, name) for name in ("addressLocality", "addressRegion", "addressCountry")]
        if not (parts[0] or parts[1]):
            parts[0] = said(address, "streetAddress") or _text(address) or _text(place)
        places.append(", ".join(dict.fromkeys(filter(None, parts))))
    remote = "Remote" if said(posting, "jobLocationType").upper() == "TELECOMMUTE" else ""
    return "; ".join(dict.fromkeys(filter(None, places))) or remote


def _pay(posting: Thing) -> str:
    salary = _first(posting.get("baseSalary"))
    outer = salary if isinstance(salary, dict) else {"value": salary}
    inner = _first(outer.get("value"))
    amount = outer | inner if isinstance(inner, dict) else outer
    low, high, exact = (_number(said(amount, name)) for name in ("minValue", "maxValue", "value"))
    currency = said(amount, "currency") or said(posting, "salaryCurrency")
    if low and high:
        figures = low if low == high else f"{low}-{high}"
    else:
        figures = exact or (low and f"from {low}") or (high and f"up to {high}")
    if not figures:
        # Words such as "Competitive", or a whole range where only the currency belongs.
        written = said(amount, "value")
        return written if written.strip("0.") else currency if any(map(str.isdigit, currency)) else ""
    unit = (said(amount, "unitText") or said(outer, "unitText")).lower()
    period = next((f"per {name}" for start, name in _PERIODS.items() if unit.startswith(start)), "")
    return " ".join(filter(None, [currency.upper() if len(currency) <= 3 else "", figures, period]))


def _number(text: str) -> str:
    """Blank for zero, which sites write when they state no pay."""
    try:
        number = float(text.replace(",", "").strip("$€£¥ "))
    except ValueError:
        return ""
    return f"{number:.2f}".rstrip("0").rstrip(".") if 0 < number < 1e12 else ""


def _experience(requirement: Any) -> str:
    if months := _number(said(requirement, "monthsOfExperience")):
        return f"{int(float(months) // 12)}+ years"
    return _brief(_text(requirement))
