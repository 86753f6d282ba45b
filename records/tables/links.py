"""Keeps different rows from becoming one record because they carry the same link."""

from collections import defaultdict

from records.addresses import clean_url
from records.tables.columns import BY_CONTENT, BY_USER, EXTRA, Column
from records.tables.formats.sheet import Line

# Links remembered at most, twice over, so that memory stays flat. Rows that share a link lie close together.
WINDOW = 20_000


class Links:
    """A link is shared if it comes with another title and other content, or with a third title.

    A row whose title alone or content alone differs is an edit of the same record.
    """

    def __init__(self, columns: list[Column], sample: list[Line]) -> None:
        """Gives up the address column if most of it is shared, as the links to search pages are."""
        place = {column.target: column.number - 1 for column in columns}
        self.link, self.title = place.get("url"), place.get("title")
        self.rest = [index for name, index in place.items() if name not in ("url", "title", "as_of", "skip", EXTRA)]
        self.recent: dict[int, tuple[int, int, int] | None] = {}
        self.older: dict[int, tuple[int, int, int] | None] = {}
        rows = defaultdict(list)
        for line in sample:
            rows[self._key(line.cells)].append(self.is_shared(line.cells))
        # The sample's first row under a shared link has no better claim to it than the others.
        self.recent = {key: None for key, verdicts in rows.items() if key and any(verdicts)}
        shared, linked = sum(len(rows[key]) for key in self.recent), len(sample) - len(rows[0])
        if self.link is not None and shared > linked / 2 and columns[self.link].reason != BY_USER:
            columns[self.link].target, columns[self.link].reason, self.link = EXTRA, BY_CONTENT, None

    def is_shared(self, cells: list[str]) -> bool:
        if self.title is None or self.title >= len(cells) or not (key := self._key(cells)):
            return False
        title = hash("".join(cells[self.title].split()))
        rest = hash(tuple([cells[index] for index in self.rest if index < len(cells)]))
        known = self.recent.get(key, self.older.get(key, (title, title, rest)))
        if known and (title in known[:2] or (known[0] == known[1] and rest == known[2])):
            known = (known[0], known[1] if title == known[0] else title, rest)
        else:
            known = None
        if len(self.recent) >= WINDOW:
            self.older, self.recent = self.recent, {}
        self.recent[key] = known
        return known is None

    def _key(self, cells: list[str]) -> int:
        link = cells[self.link].strip() if self.link is not None and self.link < len(cells) else ""
        if "?" in link or "#" in link:
            link = clean_url(link) or link
        return hash(link) if "/" in link else 0
