"""Built-in recipes: picked by name or recognised from an address, and filled in for one board or company."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any
from urllib.parse import quote, urlsplit

from django.utils.translation import gettext as _

from crawler.recipe import files
from records.errors import UserError

Data = dict[str, Any]


@dataclass(frozen=True)
class BuiltIn:
    """A recipe file's [built_in] table, and the rest of the file."""

    name: str
    data: Data
    title: str
    # What a user would type for it. Empty if the recipe has no blanks.
    example: str
    # Patterns whose named groups fill the blanks: for addresses that can only be this software's, and for those
    # that count only if the user picked this recipe or the page matches `sign`.
    addresses: list[str]
    maybe: list[str]
    sign: str
    defaults: dict[str, str]

    def fill(self, typed: str = "") -> Data:
        """The recipe for a board's name or address. Raises UserError."""
        typed = typed.strip()
        if not self.example:
            return self._filled({})
        if "://" in typed:
            blanks = _match([*self.addresses, *self.maybe], typed)
        else:
            blanks = {"board": quote(typed)} if re.fullmatch(r"\w[\w.-]*", typed) else None
        if blanks is None or not self._blanks() <= (self.defaults | blanks).keys():
            problem = _("%(title)s needs a name or an address such as %(example)s.")
            raise UserError(problem % {"title": self.title, "example": self.example})
        return self._filled(blanks)

    def _blanks(self) -> set[str]:
        named = {name for pattern in (*self.addresses, *self.maybe) for name in re.compile(pattern).groupindex}
        return {name for name in named if f"{{{name}}}" in str(self.data)}

    def _filled(self, blanks: dict[str, str]) -> Data:
        blanks = self.defaults | blanks
        host = urlsplit(blanks.get("site", "")).netloc if blanks.get("site") != self.defaults.get("site") else ""
        name = "-".join(filter(None, [host or self.name, blanks.get("board")]))[:100]
        return _put(self.data, blanks) | {"name": name}


@cache
def catalogue() -> dict[str, BuiltIn]:
    read = {name: files.from_file(path) for name, path in files.built_in().items()}
    found = {}
    for name, data in read.items():
        about = data.get("built_in", {})
        # One site that runs common software says only what is its own.
        base = read.get(about.get("like"), {})
        about = {"maybe": base.get("built_in", {}).get("maybe", [])} | about
        found[name] = BuiltIn(
            name=name,
            data={key: value for key, value in ({"name": name} | base | data).items() if key != "built_in"},
            title=about.get("title", name),
            example=about.get("example", ""),
            addresses=about.get("addresses", []),
            maybe=about["maybe"],
            sign=about.get("sign", ""),
            defaults=about.get("defaults", {}),
        )
    return found


def named(text: str) -> Data | None:
    """The recipe for `beijing-letters` or `greenhouse:acme`. None if no built-in recipe has that name."""
    name, _colon, typed = text.partition(":")
    return catalogue()[name].fill(typed) if name in catalogue() else None


def recognise(url: str, page: str = "") -> Data | None:
    """The recipe for this address, whose page, if it is given, may show which software serves it."""
    for built_in in sorted(catalogue().values(), key=lambda built_in: "site" not in built_in.defaults):
        is_signed = built_in.sign and re.search(built_in.sign, page)
        if _match([*built_in.addresses, *(built_in.maybe if is_signed else [])], url) is not None:
            return built_in.fill(url)
    return None


def _match(patterns: list[str], url: str) -> dict[str, str] | None:
    for pattern in patterns:
        if match := re.match(pattern, url, re.IGNORECASE):
            return {name: text for name, text in match.groupdict().items() if text is not None}
    return None


def _put(value: Any, blanks: dict[str, str]) -> Any:
    if isinstance(value, dict):
        return {key: _put(item, blanks) for key, item in value.items()}
    if isinstance(value, list):
        return [_put(item, blanks) for item in value]
    if isinstance(value, str):
        return re.sub(r"\{(\w+)\}", lambda blank: blanks.get(blank[1], blank[0]), value)
    return value
