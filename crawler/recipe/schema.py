"""A recipe, checked and compiled. docs/recipes.md explains each key."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from crawler.extract.fields import Pattern, Rule
    from crawler.extract.selectors import Selector
    from crawler.plugins import Plugin
    from records.kinds import Kind


@dataclass(frozen=True)
class ListRules:
    script: str = ""
    item: Selector | None = None
    link: Rule | None = None
    next: Rule | None = None
    token: Rule | None = None
    first_page: int = 1
    click: Selector | None = None
    method: str = "GET"
    form: dict[str, Any] = field(default_factory=dict)
    json: dict[str, Any] | None = None
    require: list[str] = field(default_factory=list)
    exclude: list[str] = field(default_factory=list)
    fields: dict[str, Rule] = field(default_factory=dict)
    extra: dict[str, Rule] = field(default_factory=dict)


@dataclass(frozen=True)
class Login:
    url: str
    username: str
    password: str = field(repr=False)
    username_field: str = ""
    password_field: str = ""


@dataclass(frozen=True)
class Recipe:
    name: str
    kind: Kind
    start: list[str]
    keywords: list[str] = field(default_factory=list)
    exhaustive: bool = False
    hosts: list[str] = field(default_factory=list)
    schedule: str = ""
    delay: float = 1.0
    concurrency: int = 2
    max_pages: int = 200_000
    max_depth: int = 5_000
    proxy: bool = False
    render: bool = False
    encoding: str = ""
    user_agent: str = ""
    headers: dict[str, str] = field(default_factory=dict, repr=False)
    cookies: str = field(default="", repr=False)
    login: Login | None = None
    plugin: Plugin | None = None
    listing: ListRules = field(default_factory=ListRules)
    follow_list: list[Pattern] = field(default_factory=list)
    follow_detail: list[Pattern] = field(default_factory=list)
    detail_fields: dict[str, Rule] = field(default_factory=dict)
    detail_extra: dict[str, Rule] = field(default_factory=dict)
    fetches_details: bool = True
