"""The [detail.fields] table, from a few records' own pages."""

from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any

from django.utils import timezone

from crawler.discover import budget
from crawler.discover.cells import LABELLED, columns_of, holders, own_text
from crawler.discover.columns import Column, Scope, assign, read_column, target_of
from crawler.discover.data_lists import data_columns, find_data_list
from crawler.discover.html_lists import is_cut
from crawler.discover.naming import is_by_name, selectors_for
from crawler.discover.repeats import find_repeat
from crawler.extract.article import Article, read_article
from crawler.extract.document import Document, Element
from crawler.extract.fields import Fields
from crawler.extract.headline import squeeze
from crawler.extract.markup import read_posting, things
from crawler.extract.prose import is_furniture
from crawler.extract.text import is_hidden
from crawler.extract.unaided import ARTICLE_TEXT
from records.dates import read_date
from records.kinds import Kind
from records.tables.headers import is_named

# How many texts after the headline may be facts of the record though they have no label.
_NEAR = 40


@budget.limited()
def detail_rules(
    kind: Kind, pages: list[Document], listed: list[Fields], shaky: Collection[str] = ()
) -> dict[str, Any]:
    """`listed` is what the list said of each page. What the list or schema.org markup gives well gets no selector.

    The `shaky` fields are those that the list shows by position only: a name on the page is better, if it agrees.
    """
    lacking = {name for name in kind.fields if name != "url" and not all(name in row for row in listed)}
    if pages[0].format != "html":
        return _from_data(kind, pages[0], lacking | {kind.text_field})
    pages = [page for page in pages if page.format == "html"]
    for posting in things(pages[0], "JobPosting")[:1]:
        lacking -= read_posting(posting).keys()
        if kind.text_field not in lacking:
            return {}
    read = [(page, article, row) for page, row in zip(pages, listed, strict=False) if (article := read_article(page))]
    if not read:
        return {}
    articles = [article for _, article, _ in read]
    scopes: list[Scope] = [(page, page.root) for page, _, _ in read]
    samples = [(element, (page, page.root)) for page, article, _ in read[:2] for element in _facts(page, article, kind)]
    columns = [column for column in columns_of(samples, scopes) if column.values != [a.title for a in articles]]
    rules = _headline_and_text(kind, articles, scopes, [str(row.get("title", "")) for _, _, row in read])
    for name, column in assign(kind, columns, (lacking | {"published_at"}) - {"title", kind.text_field}).items():
        dates = [str(row.get("published_at") or article.date) for _, article, row in read]
        if name != "published_at" or (kind.text_field != ARTICLE_TEXT and _is_same_day(column, dates)):
            rules[name] = column.rule
    # In a form-like table, the text is one cell of many.
    cells = [column for column in columns if str(column.rule).startswith(("//td[", "//th[", "//dt["))]
    for name, column in assign(kind, cells, {kind.text_field}).items():
        rules |= {name: column.rule} if is_named(target_of(kind, name), column.labels[0]) else {}
    for name in shaky:
        values = [row.get(name) for _, _, row in read]
        rules |= next(({name: c.rule} for c in columns if c.values == values and is_by_name(c.rule)), {})
    return {name: rules[name] for name in kind.fields if name in rules}


def _from_data(kind: Kind, page: Document, names: set[str]) -> dict[str, Any]:
    found = find_data_list(page, kind)
    columns = data_columns([(page, page.root)])
    rules = {name: column.rule for name, column in assign(kind, columns, names - {"title"}).items()}
    return rules if found or kind.text_field in rules else {}


def _headline_and_text(kind: Kind, articles: list[Article], scopes: list[Scope], titles: list[str]) -> dict[str, Any]:
    """A selector is quicker than judging each page by its look, but news sites mix too many layouts for one."""
    rules = {}
    agrees = all(squeeze(title)[:10] in squeeze(a.title) for title, a in zip(titles, articles, strict=True))
    is_fixed = kind.text_field != ARTICLE_TEXT
    if agrees and (is_fixed or any(map(is_cut, titles))):
        rules["title"] = _reproducing(articles[0].headline, scopes, [article.title for article in articles])
    if is_fixed:
        rules[kind.text_field] = _reproducing(articles[0].main, scopes, [article.text for article in articles])
    return {name: rule for name, rule in rules.items() if rule}


def _reproducing(element: Element | None, scopes: list[Scope], texts: list[str]) -> str | None:
    sources = [] if element is None else list(selectors_for(element, scopes[0][1]))[:-1]
    return next((source for source in sources if "nth-" not in source and read_column(source, scopes) == texts), None)


def _facts(page: Document, article: Article, kind: Kind) -> Iterator[Element]:
    """The texts by the headline, then those that a label or a class explains. Not those of similar records."""
    others = find_repeat(page, kind)
    main = {article.main, *article.main.iterancestors()} if article.main is not None else set()
    apart = set(others.rows) - main if others and others.anchors[0].tag == "a" else set()

    def is_own(element: Element) -> bool:
        around = [step for step in (element, *element.iterancestors()) if step not in main]
        is_menu = any(step.tag in ("nav", "footer") or (is_furniture(step) and not _is_side(step)) for step in around)
        return not is_menu and not any(step in apart or is_hidden(step) for step in around)

    texts = [element for element in islice(holders(page.root), 3000) if is_own(element)]
    inside = set(article.main.iter()) if article.main is not None else set()
    start = next((n for n, e in enumerate(texts) if article.headline in (e, *e.iterancestors()) or e in inside), 0)
    near = [e for e in texts[start : start + _NEAR] + texts[max(0, start - 3) : start] if e not in inside]
    explained = (e for e in texts if LABELLED.match(own_text(e) + "x") or e.tag in ("th", "dt") or _is_cell(e, inside))
    yield from dict.fromkeys([*near, *islice(explained, 80)])


def _is_side(element: Element) -> bool:
    """A job's facts are as often in a side column as above its text."""
    return element.tag == "aside" or "side" in f"{element.get('class')} {element.get('id')}".lower()


def _is_cell(element: Element, inside: set[Element]) -> bool:
    is_classed = element not in inside and element.get("class") and element.tag != "a"
    return len(own_text(element)) < 60 and bool(
        element.tag == "td" or is_classed or "compan" in element.get("class", "")
    )


def _is_same_day(column: Column, dates: list[str]) -> bool:
    """A page shows deadlines and today's date too. The year is not compared, since lists leave it out."""
    now = timezone.localtime()
    days = [(read_date(value, now), read_date(date, now)) for value, date in zip(column.values, dates, strict=True)]
    agrees = [found and known and f"{found:%m%d}" == f"{known:%m%d}" for found, known in days if known]
    return bool(column.labels) or (bool(agrees) and all(agrees))
