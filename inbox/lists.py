"""Standing lists: words and companies that a reader always wants, or never does."""

import re

from inbox.models import Inbox
from records.kinds import Kind
from search.clauses import NOTHING, Clause, Not, all_of, any_of
from search.selection import mentions

# In all four lists together: Elasticsearch takes 1,024 clauses in one query.
MOST_ENTRIES = 300
LONGEST_ENTRY = 100


def list_names(kind: Kind) -> list[str]:
    has_companies = any(text.column == "company" for text in kind.searchable.texts)
    return [f"{wish}_{what}" for wish in ("unwanted", "wanted") for what in ("words", "companies")[: 1 + has_companies]]


def entries(text: str) -> list[str]:
    parts = (" ".join(part.split()) for part in re.split(r"[\n,，、;；]", text))
    return list(dict.fromkeys(filter(None, parts)))


def has_lists(inbox: Inbox, kind: Kind) -> bool:
    return any(getattr(inbox, name) for name in list_names(kind))


def allowed(inbox: Inbox, kind: Kind) -> Clause:
    """Nothing unwanted and, if anything is wanted, some of that."""
    unwanted = _mentioning(kind, inbox.unwanted_words, inbox.unwanted_companies)
    wanted = _mentioning(kind, inbox.wanted_words, inbox.wanted_companies)
    return all_of(*([Not(any_of(*unwanted))] if unwanted else []), *([any_of(*wanted)] if wanted else []))


def _mentioning(kind: Kind, words: str, companies: str) -> list[Clause]:
    columns = {prefix: text.column for text in kind.searchable.texts for prefix in text.prefixes}
    clauses = [mentions([company], "company") for company in entries(companies)]
    for word in entries(words):
        prefix, colon, rest = word.replace("：", ":").partition(":")
        column = columns.get(prefix.lower()) if colon else None
        clauses.append(mentions([rest if column else word], column))
    return [clause for clause in clauses if clause != NOTHING]
