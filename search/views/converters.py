"""Importing this lets a route say <kinds:plural>."""

from django.urls import register_converter
from django.urls.converters import StringConverter

from records.kinds import all_kinds


class Plural(StringConverter):
    regex = "|".join(kind.plural for kind in all_kinds())


register_converter(Plural, "kinds")
