import pytest

from tests.support.readers import job, texts
from tests.support.records import add

pytestmark = pytest.mark.usefixtures("db", "engine")


@pytest.fixture(autouse=True)
def jobs(db, engine):
    add(
        "job",
        job("Java开发", company="远山科技", description="驻场外包"),
        job("销售经理", company="远山科技"),
        job("JavaScript开发", company="近水网络", description="支持销售团队"),
    )


@pytest.mark.parametrize(
    ("lists", "left"),
    [
        ({"unwanted_words": "外包，销售"}, set()),
        ({"unwanted_words": "title:销售\r\njava"}, {"JavaScript开发"}),
        ({"unwanted_companies": "远山"}, {"JavaScript开发"}),
        ({"wanted_words": "java", "wanted_companies": "近水"}, {"Java开发", "JavaScript开发"}),
        ({"wanted_companies": "远山", "unwanted_words": "外包"}, {"销售经理"}),
    ],
)
def test_lists_hide_records_and_count_them_and_can_show_them(reader, lists, left):
    reader.post("/jobs/lists/", lists)
    page = reader.look()
    assert set(reader.titles()) == left
    assert texts(page, ".notes a") == [f"{3 - len(left)} hidden by your lists"]
    hidden = reader.titles("/jobs/" + page.css(".notes a::attr(href)").get())
    assert sorted([*hidden, *left]) == sorted(reader.titles(show="all"))


def test_excluding_a_word_adds_to_the_lists_and_returns_to_the_search(reader):
    reader.post("/jobs/lists/", {"unwanted_companies": "近水"})
    assert reader.post("/jobs/lists/?sort=date", {"exclude": "外包"}).url == "/jobs/?sort=date"
    assert reader.titles() == ["销售经理"]


def test_the_api_ignores_the_lists_unless_asked(reader):
    reader.post("/jobs/lists/", {"exclude": "外包"})
    assert [reader.get(path).json()["total"] for path in ("/api/jobs", "/api/jobs?show=inbox")] == [3, 2]


@pytest.mark.parametrize("words", ["x" * 101, ",".join(map(str, range(301))), "!!"])
def test_lists_that_cannot_work_are_refused_with_the_reason(reader, words):
    assert b"errorlist" in reader.post("/jobs/lists/", {"wanted_words": words}).content
    assert len(reader.titles()) == 3
