"""Readers of single recipe values. Each raises ValueError with the problem."""

import re
from datetime import datetime
from typing import Any
from urllib.parse import urlsplit

import orjson
from cronsim import CronSim, CronSimError
from django.utils import timezone
from django.utils.translation import gettext as _
from w3lib.encoding import resolve_encoding

from crawler.extract.fields import Pattern, Rule
from crawler.extract.selectors import Selector, SelectorError
from crawler.recipe.table import Table, each, text
from records.addresses import clean_url


def name(value: Any) -> str:
    if not re.fullmatch(r"[^\x00-\x1f]{1,100}", text(value)):
        raise ValueError(_("A name is one line of 1 to 100 characters."))
    return text(value)


def address(value: Any) -> str:
    url = text(value)
    if not clean_url(url):
        raise ValueError(_("%(url)s is not an http or https address.") % {"url": url})
    if "@" in urlsplit(url).netloc:
        raise ValueError(_("An address cannot hold a password. Use [login], or an Authorization header."))
    return url


def host(value: Any) -> str:
    written = text(value)
    url = clean_url(written if "://" in written else f"http://{written}")
    if not url or "*" in written:
        raise ValueError(_("%(host)s is not a host name such as www.example.com.") % {"host": written})
    return urlsplit(url).netloc


def next_time(schedule: str, after: datetime) -> datetime:
    """When a cron line next fires, read in the configured zone."""
    try:
        if len(schedule.split()) != 5:
            raise CronSimError(_("five fields are needed: minute, hour, day, month, weekday"))
        return next(CronSim(schedule, timezone.localtime(after)))
    except (CronSimError, StopIteration) as error:
        problem = _("%(line)s is not a cron line that ever fires (%(why)s).")
        raise ValueError(problem % {"line": schedule, "why": error}) from None


def schedule(value: Any) -> str:
    if line := text(value):
        next_time(line, timezone.now())
    return line


def encoding(value: Any) -> str:
    if text(value) and not resolve_encoding(text(value)):
        raise ValueError(_("%(name)s is not a known encoding.") % {"name": value})
    return resolve_encoding(text(value)) or ""


def method(value: Any) -> str:
    if text(value).upper() not in ("GET", "POST"):
        raise ValueError(_("This must be GET or POST."))
    return text(value).upper()


def header_value(value: Any) -> str:
    if not re.fullmatch(r"[ -~]*", text(value)):
        raise ValueError(_("A header is one line of ASCII characters."))
    return text(value)


def headers(value: Any) -> dict[str, str]:
    for key in Table(value).data:
        if not re.fullmatch(r"[\w-]+", key, re.ASCII):
            raise ValueError(_("%(name)s cannot be the name of a header.") % {"name": key})
        if key.lower() in ("cookie", "user-agent", "host", "content-length"):
            raise ValueError(_("%(name)s cannot be set here. See the keys cookies and user_agent.") % {"name": key})
    return {key.title(): header_value(item) for key, item in value.items()}


def body(value: Any) -> dict[str, Any]:
    try:
        return orjson.loads(orjson.dumps(Table(value).data))
    except orjson.JSONEncodeError as error:
        raise ValueError(str(error)) from None


def selector(value: Any) -> Selector:
    try:
        return Selector(text(value))
    except SelectorError as error:
        raise ValueError(_("Not a CSS, XPath or JMESPath selector: %(why)s") % {"why": error}) from None


def pattern(value: Any) -> Pattern:
    text(value)
    try:
        return Pattern(value)
    except SelectorError as error:
        raise ValueError(_("Not a regular expression: %(why)s") % {"why": error}) from None


def template(value: Any) -> str:
    if "{}" not in text(value):
        raise ValueError(_("A template needs {} where the value goes."))
    return text(value)


def rule(value: Any) -> Rule:
    if not isinstance(value, dict | list):
        return Rule((selector(value),))
    value = {"select": value} if isinstance(value, list) else value
    table = Table(value)
    table.allow(["value"] if "value" in value else ["select", "regex", "template"])
    if "value" in value:
        if not table.value("value", text):
            raise ValueError(_("A fixed value cannot be blank."))
        return Rule((), template=text(value["value"]))
    selectors, parts = table.value("select", each(selector)), table.read(regex=pattern, template=template)
    joins = isinstance(value["select"], list)
    if not selectors:
        raise ValueError(_("Give a selector."))
    if joins and "template" in parts and ("regex" in parts or parts["template"].count("{}") != len(selectors)):
        raise ValueError(_("With a list of selectors, a template needs one {} for each, and no regex."))
    return Rule(tuple(selectors), parts.get("regex"), parts.get("template"), joins)
