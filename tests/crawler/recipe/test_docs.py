import re
from pathlib import Path

from crawler.recipe import builtin, compiling
from crawler.recipe.files import from_toml
from jobs.models import Job
from tests.support.boards import crawl

DOCS = Path(__file__).parents[3] / "docs"
REFERENCE = (DOCS / "recipes.md").read_text(encoding="utf-8")


def examples(language):
    return re.findall(rf"```{language}\n(.*?)```", REFERENCE, re.DOTALL)


def test_every_key_and_every_built_in_recipe_is_documented():
    adding = (DOCS / "adding-sites.md").read_text(encoding="utf-8")
    assert not [key for key in (*compiling._SETTINGS, *compiling._LIST) if not re.search(rf"`\[?{key}\]?`", REFERENCE)]
    assert not [name for name in builtin.catalogue() if f"`{name}`" not in adding]


def test_every_example_compiles():
    base = {"name": "n", "kind": "job", "start": ["https://example.org/"]}
    assert len([compiling.compile_recipe(base | from_toml(text)) for text in examples("toml")]) >= 4


def test_the_example_plugin_changes_requests_rows_and_fields(web, db, settings, tmp_path, monkeypatch):
    (tmp_path / "mysites").mkdir()
    (tmp_path / "mysites" / "campus.py").write_text(examples("python")[0], encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    settings.PLUGIN_PACKAGES = ["mysites"]
    server = web.serve({"/": '<a href="/job/1">a</a><a href="/advert/2">b</a>', "*": "<h1>Acme: Fitter</h1>"})
    rules = {"list": {"item": "a", "link": "."}, "detail": {"fields": {"title": "h1"}}}
    crawl({"name": "n", "kind": "job", "start": [server.origin], "delay": 0, "plugin": "mysites.campus.Campus"} | rules)
    assert list(Job.objects.values_list("company", "title")) == [("Acme", "Fitter")]
    assert [(r.path, "X-Check" in r.headers) for r in server.log[1:]] == [("/", True), ("/job/1", True)]
