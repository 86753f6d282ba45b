"""The pages of the manual, and what they show."""

import re
import shlex
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
}
_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def prose(text):
    return _BLOCK.sub("", text)


def blocks(text, language):
    return [body for named, body in _BLOCK.findall(text) if named == language]


def anchors(text):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.+)", prose(text), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def commands(text):
    """The words after `gleanery` on each line of a shell block, up to any redirection."""
    lines = (line for block in blocks(text, "sh") for line in block.splitlines() if line.startswith("gleanery "))
    return [shlex.split(line.partition(" > ")[0], comments=True)[1:] for line in lines]
