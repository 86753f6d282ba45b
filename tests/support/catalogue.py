"""Brings the Chinese catalogue up to date with the source, and compiles it: `make messages`.

The compiled file is committed, because users have no gettext.
"""

import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WITHIN = Path("locale/zh_Hans/LC_MESSAGES/django.po")
# `config` is the first installed app, so its wording overrides that of Django and the other packages.
CATALOGUE = ROOT / "config" / WITHIN
COMPILED = CATALOGUE.with_suffix(".mo")


def updated() -> str:
    """The catalogue's text, with exactly the strings that the source has now."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    # In a copy, since makemessages writes a file beside each template while it works.
    with tempfile.TemporaryDirectory() as name:
        copy = Path(name)
        for package in project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]:
            shutil.copytree(ROOT / package, copy / package, ignore=shutil.ignore_patterns("__pycache__", "locale"))
        shutil.copytree(ROOT / "config/locale", copy / "locale")
        options = [
            "--locale=zh_Hans",
            "--no-location",
            "--no-wrap",
            "--no-obsolete",
            "--settings=django.conf.global_settings",
        ]
        subprocess.run([sys.executable, "-m", "django", "makemessages", "-v0", *options], cwd=copy, check=True)
        # Sorted and undated, the file changes only when a string does.
        text = subprocess.check_output(["msgcat", "--sort-output", "--no-wrap", copy / WITHIN], encoding="utf-8")
    return re.sub(r'"POT-Creation-Date: .*\n', "", text)


def compiled() -> bytes:
    return subprocess.check_output(["msgfmt", "--check-format", "--output-file=-", CATALOGUE])


def untranslated() -> str:
    """The entries that are empty, or that gettext filled with a guess and marked as fuzzy."""
    return "".join(
        subprocess.check_output(["msgattrib", only, CATALOGUE], encoding="utf-8").partition("\n\n")[2]
        for only in ("--untranslated", "--only-fuzzy")
    )


if __name__ == "__main__":
    CATALOGUE.write_text(updated(), "utf-8", newline="\n")
    COMPILED.write_bytes(compiled())
    if missing := untranslated():
        sys.exit(
            f"{missing}\nTranslate these in {CATALOGUE.relative_to(ROOT)}, remove any fuzzy mark, and run this again."
        )
