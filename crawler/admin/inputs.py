"""Form fields that show a recipe's lists, rules and tables as text."""

import json
import tomllib
from typing import Any

import tomlkit
from django import forms
from django.utils.translation import gettext as _

_TOML_OPENERS = ('"', "'", "{", "[")


def value_from_text(text: str) -> Any:
    """A selector needs no quotes. What starts as a TOML string, list or table does is read as one."""
    if not text.startswith(_TOML_OPENERS):
        return text
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        if "select =" not in text:
            return text  # Such as [data-id], or {page}.
        raise forms.ValidationError(_("%(text)s cannot be read: %(why)s") % {"text": text, "why": error}) from None


def value_to_text(value: Any) -> str:
    if isinstance(value, str):
        if value == value.strip() and "\n" not in value and "select =" not in value and value_from_text(value) == value:
            return value
    elif not isinstance(value, dict | list):
        return str(value).lower()
    return _inline(value)


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return (
            "{ " + ", ".join(f"{tomlkit.key(key).as_string()} = {_inline(each)}" for key, each in value.items()) + " }"
        )
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, value))}]"
    if isinstance(value, str) and "\\" in value and "'" not in value and value.isprintable():
        return f"'{value}'"
    return tomlkit.item(value).as_string()


class RecipeInput(forms.CharField):
    """One line. Its value, cleaned or initial, is as in the recipe's data."""

    widget: Any = forms.TextInput({"class": "recipe-input", "spellcheck": "false"})

    def __init__(self, label: Any, help_text: Any = "", *, required: bool = False, **options: Any) -> None:
        super().__init__(label=label, help_text=help_text, required=required, **options)

    def to_text(self, value: Any) -> str:
        return str(value)

    def from_text(self, text: str) -> Any:
        return text

    def clean(self, value: Any) -> Any:
        text = super().clean(value)
        return self.from_text(text) if text else None


class RuleInput(RecipeInput):
    def to_text(self, value: Any) -> str:
        return value_to_text(value)

    def from_text(self, text: str) -> Any:
        return value_from_text(text)


class LinesInput(RecipeInput):
    widget = forms.Textarea({"class": "recipe-input", "rows": 2, "spellcheck": "false"})

    def to_text(self, value: Any) -> str:
        return value if isinstance(value, str) else "\n".join(value)

    def from_text(self, text: str) -> Any:
        return [line.strip() for line in text.splitlines() if line.strip()]


class TableInput(LinesInput):
    """A line for each key: `name = value`."""

    widget = forms.Textarea({"class": "recipe-input", "rows": 4, "spellcheck": "false"})

    def to_text(self, value: Any) -> str:
        return "\n".join(f"{name} = {value_to_text(each)}" for name, each in value.items())

    def from_text(self, text: str) -> Any:
        table = {}
        for line in super().from_text(text):
            name, equals, value = line.partition("=")
            if not (name.strip() and equals):
                raise forms.ValidationError(_("Write each line as name = value, unlike: %(line)s") % {"line": line})
            table[name.strip().strip("\"'")] = value_from_text(value.strip())
        return table


class JsonInput(LinesInput):
    def to_text(self, value: Any) -> str:
        return json.dumps(value, ensure_ascii=False)

    def from_text(self, text: str) -> Any:
        try:
            return json.loads(text, object_hook=_without_nulls)
        except (ValueError, RecursionError) as error:
            raise forms.ValidationError(_("This is not valid JSON: %(why)s") % {"why": error}) from None


def _without_nulls(members: dict[str, Any]) -> dict[str, Any]:
    if any(value is None or (isinstance(value, list) and None in value) for value in members.values()):
        raise forms.ValidationError(_("A recipe cannot hold null. Leave that key out."))
    return members
