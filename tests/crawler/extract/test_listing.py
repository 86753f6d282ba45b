import json

import pytest

from crawler.extract.document import parse
from crawler.extract.listing import read_listing
from crawler.extract.paging import first_pages, request_for
from crawler.recipe.compiling import compile_recipe


def walk(start, rules, *replies):
    """The requests made for these replies and after them, and the rows read."""
    recipe = compile_recipe({"name": "n", "kind": "job", "start": f"https://example.org{start}", "list": rules})
    cursor, requests, rows = first_pages(recipe)[0], [], []
    for reply in replies:
        requests.append(request_for(recipe, cursor))
        body = reply if isinstance(reply, str) else json.dumps(reply)
        listing = read_listing(recipe, parse(requests[-1].url, body.encode()), cursor)
        cursor, rows = listing.following, rows + listing.rows
    return requests + ([request_for(recipe, cursor)] if cursor else []), rows


def test_the_offset_counts_the_rows_that_really_came():
    requests, _ = walk("/?skip={offset}&limit=100", {"item": "@", "link": "@"}, ["a", "b", "c"], ["d"])
    assert [request.url.partition("?")[2] for request in requests] == [f"skip={n}&limit=100" for n in (0, 3, 4)]


def test_pages_can_count_from_zero():
    requests, _ = walk("/{page}.htm", {"item": "@", "link": "@", "first_page": 0}, ["a"])
    assert [request.url for request in requests] == ["https://example.org/0.htm", "https://example.org/1.htm"]


def test_a_token_is_left_out_at_first_then_sent_back_until_there_is_none():
    rules = {"item": "rows", "link": "@", "token": "next", "json": {"after": "{token}", "from": "{offset}"}}
    requests, _ = walk("/", rules, {"rows": ["a"], "next": "x=="}, {"rows": ["b"]})
    assert [json.loads(request.body) for request in requests] == [{"from": 0}, {"after": "x==", "from": 1}]


@pytest.mark.parametrize(
    "script",
    [
        "<script>if (!STATE) {}; window.STATE = {rows: [{t: 'a undefined', u: '/1', x: undefined}]}; go()</script>",
        '<script id="STATE" type="application/json">{"rows": [{"t": "a undefined", "u": "/1"}]}</script>',
        '<script>var STATE = {}; window["STATE"] = {"rows": [{"t": "a undefined", "u": "\\/1"}]}</script>',
    ],
)
def test_rows_come_from_an_inline_script_and_the_next_link_from_the_page(script):
    rules = {"script": "STATE", "item": "rows", "link": "u", "next": "a.next", "fields": {"title": "t"}}
    requests, rows = walk("/", rules, f"<a class=next href='?p=2'>more</a>{script}")
    assert [(row.link, row.fields) for row in rows] == [("https://example.org/1", {"title": "a undefined"})]
    assert requests[-1].url == "https://example.org/?p=2"


def test_half_an_emoji_is_dropped():
    _, rows = walk("/", {"item": "@", "fields": {"title": "t"}}, '[{"t": "招聘\\ud83d"}, {"t": "\\ud83d\\ude00"}]')
    assert [row.fields["title"] for row in rows] == ["招聘", "😀"]


def test_a_rule_can_join_texts_build_a_link_from_several_values_or_be_fixed():
    rules = {
        "item": "@",
        "link": {"select": ["slug", "id"], "template": "/t/{}/{}"},
        "fields": {"description": ["intro", "parts[].text", "absent"], "company": {"value": "Acme {}"}},
    }
    _, rows = walk("/", rules, [{"slug": "a", "id": 7, "intro": "<p>Hi</p>", "parts": [{"text": "x"}]}, {"id": 8}])
    assert [(row.link, row.fields) for row in rows] == [
        ("https://example.org/t/a/7", {"description": "Hi\nx", "company": "Acme {}"}),
        (None, {"company": "Acme {}"}),
    ]
