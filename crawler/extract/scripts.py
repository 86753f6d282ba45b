"""Data that a page carries in an inline script."""

import re
from itertools import islice
from typing import Any

import pyjson5

from crawler.extract.document import MAX_JSON_DEPTH, Document, without_half_emoji

# Between the name and the data: `= `, `"] = `, `(`, or the rest of a <script id="NAME" ...> tag.
_LEAD = r"""(?:["'\]]*\s*[=:(]|["']?(?:\s[^<>]{0,200})?>)\s*(?=[\[{])"""
_MAX_TRIES = 20
# In a string, only the quoted text matches, and stays as it is.
_NOT_JSON = re.compile(r"""("(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')|\b(?:undefined|void 0)\b""")


def data_after(document: Document, name: str) -> Document | None:
    """The JSON that is assigned to `name`, or is the content of the script with that id."""
    # The name goes before the look-behind, so that the search can skip to it.
    pattern = rf"{re.escape(name)}(?<![\w$]{re.escape(name)}){_LEAD}"
    for match in islice(re.finditer(pattern, document.text), _MAX_TRIES):
        end = document.text.find("</script", match.end())
        source = document.text[match.end() : end if end > 0 else None]
        if data := _decode(without_half_emoji(source)):
            return Document(document.url, source, document.encoding, "json", data)
    return None


def _decode(source: str, *, mends: bool = True) -> Any:
    try:
        return pyjson5.decode(source, maxdepth=MAX_JSON_DEPTH, some=True)
    except pyjson5.Json5DecoderException as error:
        if mends and getattr(error, "character", "") in ("u", "v"):
            return _decode(_NOT_JSON.sub(lambda found: found[1] or "null", source), mends=False)
        return None
