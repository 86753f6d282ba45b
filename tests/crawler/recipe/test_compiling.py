import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.recipe.compiling import compile_recipe
from crawler.recipe.table import RecipeError

BASE = {"name": "board", "kind": "job", "start": ["https://example.org/jobs"]}
LIST = {"item": "li", "link": "a::attr(href)"}


def test_a_start_address_alone_is_a_polite_recipe():
    recipe = compile_recipe(BASE | {"start": "https://example.org/feed"})
    assert (recipe.start, recipe.delay, recipe.fetches_details) == (["https://example.org/feed"], 1.0, True)


def test_pages_are_fetched_unless_the_list_gives_fields_and_there_is_no_detail_table():
    listed = BASE | {"list": LIST | {"fields": {"title": "a"}}}
    assert not compile_recipe(listed).fetches_details
    assert compile_recipe(listed | {"detail": {}}).fetches_details


@pytest.mark.parametrize(
    ("change", "key", "says"),
    [
        ({"name": ""}, "name", "one line"),
        ({"kind": "recipe"}, "kind", "job"),
        ({"start": []}, "start", "at least one"),
        ({"start": ["ftp://example.org"]}, "start", "ftp://example.org"),
        ({"start": ["https://me:secret@example.org"]}, "start", "password"),
        ({"start": ["https://example.org/?q={keyword}"]}, "keywords", "at least one"),
        ({"start": ["https://example.org/?after={token}"]}, "list.token", "{token}"),
        ({"keywords": ["go"]}, "keywords", "{keyword}"),
        ({"dealy": 1}, "dealy", "delay"),
        ({"list": LIST | {"item": "li, " * 9000 + "li"}}, "", "32,000"),
        ({"delay": "1"}, "delay", "number"),
        ({"concurrency": 0}, "concurrency", "1 to 64"),
        ({"render": "yes"}, "render", "true or false"),
        ({"schedule": "0 0 31 2 *"}, "schedule", "0 0 31 2 *"),
        ({"encoding": "klingon"}, "encoding", "klingon"),
        ({"hosts": ["*.example.org"]}, "hosts", "*.example.org"),
        ({"headers": {"X-A": "b\r\nX-B: c"}}, "headers", "one line"),
        ({"login": {"url": "https://example.org", "password": "p"}}, "login.username", "required"),
        ({"plugin": "os.system"}, "plugin", "GLEANERY_PLUGINS"),
        ({"list": "li"}, "list", "table"),
        ({"list": {"item": "li"}}, "list.link", "page"),
        ({"list": {"link": "a"}}, "list.item", "element"),
        ({"list": LIST | {"item": "div..a["}}, "list.item", "div..a["),
        ({"list": LIST | {"click": "button"}}, "list.click", "render"),
        ({"list": LIST | {"token": "next"}}, "list.token", "{token}"),
        ({"list": LIST | {"form": {"a": 1}, "json": {}}}, "list.json", "either"),
        ({"list": LIST, "follow": {"detail": ["/a"]}}, "follow.detail", "either"),
        ({"follow": {"detail": ["(a"]}}, "follow.detail", "(a"),
        ({"detail": {"fields": {"body": "p"}}}, "detail.fields.body", "Unknown"),
        ({"detail": {"fields": {"title": {"regex": "a"}}}}, "detail.fields.title", "select"),
        ({"detail": {"fields": {"title": {"select": "a", "template": "b"}}}}, "detail.fields.title", "{}"),
        ({"detail": {"fields": {"title": {"select": ["a", "b"], "template": "{}"}}}}, "detail.fields.title", "each"),
        ({"detail": {"fields": {"title": {"value": " "}}}}, "detail.fields.title", "blank"),
        ({"built_in": {"example": "acme"}}, "built_in", "board:acme"),
    ],
)
def test_an_error_names_its_key_and_its_cause(change, key, says):
    with pytest.raises(RecipeError) as caught:
        compile_recipe(BASE | change)
    assert caught.value.key == key
    assert says in caught.value.problem


KEYS = st.sampled_from([
    *BASE, "keywords", "hosts", "schedule", "delay", "encoding", "headers", "cookies", "login", "plugin", "list",
    "follow", "detail", "built_in", "example", "item", "link", "next", "token", "script", "form", "json", "fields",
    "extra", "title", "select", "regex", "template", "value", "url", "password",
])  # fmt: skip
WORDS = st.sampled_from(["a", "//a[", "./a", "{}", "(", "a::attr(b)", "http://[", "https://a.org/{page}", "* * * * *"])
TOML = st.recursive(
    WORDS | st.text(max_size=6) | st.booleans() | st.integers() | st.floats() | st.dates(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
)
RULES = st.dictionaries(KEYS, TOML, max_size=2)


@settings(max_examples=300)
@given(
    RULES | RULES.map(lambda rules: {"list": LIST | rules}) | TOML.map(lambda rule: {"detail": {"extra": {"a": rule}}})
)
def test_any_data_either_compiles_or_is_refused_with_a_recipe_error(change):
    with contextlib.suppress(RecipeError):
        assert compile_recipe(BASE | change).start


def test_a_pattern_that_would_fill_the_memory_is_refused():
    assert compile_recipe(BASE | {"follow": {"detail": [r"/\d{4}(/\d{2}){2}/[0-9a-f]{32}.{0,2000}"]}})
    with pytest.raises(RecipeError, match="too many repeats"):
        compile_recipe(BASE | {"follow": {"detail": ["((a{99}){99}){99}"]}})
    with pytest.raises(RecipeError, match="too many repeats"):
        compile_recipe(BASE | {"follow": {"detail": ["a{999}" * 1000]}})
