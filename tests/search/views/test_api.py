import jsonschema
import pytest
from openapi_spec_validator import validate

from records.kinds import all_kinds
from search.selection import parameter_names
from search.views import api
from tests.search.views.test_pages import LETTER
from tests.support.readers import job
from tests.support.records import add

pytestmark = pytest.mark.django_db


def test_the_api_answers_total_results_and_facets(reader):
    add("job", job("会计", location="北京"), job("司机", location="上海"))
    answer = reader.get("/api/jobs", {"city": "北京"}).json()
    assert (answer["total"], [row["title"] for row in answer["results"]]) == (1, ["会计"])
    assert {"value": "上海", "count": 1} in answer["facets"]["city"]


@pytest.mark.parametrize("name", ["pay_min", "page", "sort", "education", "cursor", "show"])
def test_a_bad_parameter_is_named(reader, name):
    reply = reader.get("/api/jobs", {name: "abc"})
    assert (reply.status_code, reply.json()["parameter"]) == (400, name)


def test_the_cursor_reads_everything_once_and_then_what_is_new(reader, monkeypatch):
    monkeypatch.setattr(api, "CURSOR_SIZE", 2)
    add("job", *(job(f"job{number}") for number in range(4)))
    answer, seen = {"cursor": "0", "more": True}, []
    while answer["more"]:
        answer = reader.get("/api/jobs", {"cursor": answer["cursor"]}).json()
        seen += [row["title"] for row in answer["results"]]
    assert seen == ["job0", "job1", "job2", "job3"]
    add("job", job("late"))
    assert [row["title"] for row in reader.get("/api/jobs", {"cursor": answer["cursor"]}).json()["results"]] == ["late"]


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("北京 数据", {"北京 数据分析师", "北京 数据港"}),
        ("-company:数", {"-company:数据港"}),
        ("dat", {'"Data Engineer"'}),
        ("数据 ", set()),
    ],
)
def test_suggestions_finish_the_word_being_typed(reader, typed, offered):
    add("job", job("数据分析师", company="数据港"), job("Data Engineer", company="Acme"))
    assert set(reader.get("/api/jobs/suggestions", {"q": typed}).json()["suggestions"]) == offered


def test_the_description_is_valid_and_the_answers_fit_it(reader):
    add("job", job("会计", salary="8-9k", tags=["双休"], published_at="2024-03-01", extra={"a": "b"}))
    add("letter", LETTER)
    add("article", {"title": "新闻", "body": "正文"})
    description = reader.get("/api/openapi.json").json()
    validate(description)
    for path, operations in description["paths"].items():
        schema = operations["get"]["responses"]["200"]["content"]["application/json"]["schema"]
        jsonschema.validate(
            reader.get(path.format(id=1, name="job_count")).json(), schema | {"components": description["components"]}
        )
    for kind in all_kinds():
        described = {
            parameter["name"] for parameter in description["paths"][f"/api/{kind.plural}"]["get"]["parameters"]
        }
        assert described >= set(parameter_names(kind))
