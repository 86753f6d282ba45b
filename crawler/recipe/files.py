"""Recipes as TOML text and files, the built-in ones included."""

import re
import tomllib
from pathlib import Path
from typing import Any

from django.apps import apps
from django.utils.translation import gettext as _
lazy import tomlkit

from crawler.recipe.table import RecipeError
from records.decoding import decode

MAX_BYTES = 2**20
# tomllib's time and memory grow with the square of a dotted key's parts.
_LONG_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){32}""", re.ASCII)


def from_toml(text: str) -> dict[str, Any]:
    if _LONG_KEY.search(text):
        raise RecipeError("", _("A key can have 32 parts at most."))
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise RecipeError("", _("This is not valid TOML: %(why)s") % {"why": error}) from None


def from_bytes(content: bytes) -> dict[str, Any]:
    if len(content) > MAX_BYTES:
        raise RecipeError("", _("A recipe can be 1 MB at most."))
    return from_toml(decode(content))


def from_file(path: Path) -> dict[str, Any]:
    with path.open("rb") as file:
        return from_bytes(file.read(MAX_BYTES + 1))


def to_toml(data: dict[str, Any]) -> str:
    def convert(value: Any, path: tuple[str, ...]) -> Any:
        if isinstance(value, str):
            return tomlkit.string(
                value, literal=("\\" in value or '"' in value) and "'" not in value and value.isprintable()
            )
        if isinstance(value, list):
            return [convert(item, (*path, "")) for item in value]
        if not isinstance(value, dict):
            return value
        is_section = len(path) <= 1 or (len(path) == 2 and path[1] in ("fields", "extra"))
        table = tomlkit.document() if not path else tomlkit.table() if is_section else tomlkit.inline_table()
        table.update({key: convert(item, (*path, key)) for key, item in value.items()})
        return table

    return tomlkit.dumps(convert(data, ()))


def built_in() -> dict[str, Path]:
    """The files in each app's `recipes` folder, by name."""
    files = (file for app in apps.get_app_configs() for file in Path(app.path).glob("recipes/*.toml"))
    return {file.stem: file for file in sorted(files, key=lambda file: file.stem)}
