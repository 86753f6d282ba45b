"""The usual way to store a posting in Django, which the benchmarks of crawl and import both run beside."""

import os
from collections.abc import Mapping
from typing import Any

import django
from django.db import connection, models
from simhash import Simhash

from benchmarks.content import FIELDS


def posting_model() -> Any:
    """A plain table, on Gleanery's SQLite settings."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()
    columns = {name: models.TextField(unique=name == "url") for name in FIELDS}
    meta = type("Meta", (), {"app_label": "benchmarks"})
    plain = {"__module__": __name__, "Meta": meta, "simhash": models.CharField(max_length=20, db_index=True)}
    model: Any = type("Posting", (models.Model,), columns | plain)
    with connection.schema_editor() as editor:
        editor.create_model(model)
    return model


def save(model: Any, row: Mapping[str, str]) -> Any:
    posting = model(**row, simhash=str(Simhash(f"{row['title']}\n{row['description']}").value))
    posting.save()
    return posting
