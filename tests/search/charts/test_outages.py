import pytest

from crawler.models import Run, Site
from tests.search.stock import stock
from tests.support.charts import Dashboard, days_ago

pytestmark = pytest.mark.django_db


def ran(name, *outcomes):
    """Each is how many days ago, and how it ended."""
    site = Site.objects.create(name=name, kind="job")
    for age, outcome in outcomes:
        Run.objects.create(site=site, outcome=outcome, started_at=days_ago(age), ended_at=days_ago(age))


def gaps(board, name="new-and-closed"):
    return [title.split(":")[0] for title in board.page.css(f"#chart-{name} g:has(> .gap) title::text").getall()]


def days(*ages):
    return [str(days_ago(age).date()) for age in ages]


@pytest.fixture(autouse=True)
def two_boards():
    ages = {"steady": range(2, 10), "shaky": (2, 3, 6, 7, 8, 9)}
    stock(*({"source": source, "published_at": days_ago(age)} for source in ages for age in ages[source]))


def test_two_days_down_are_a_gap_and_not_a_fall(reader):
    ran("shaky", (6, "complete"), (5, "down"), (4, "blocked"), (3, "complete"))
    board = Dashboard(reader, "jobs")
    for name in ("new-and-closed", "open"):
        assert gaps(board, name) == days(5, 4)
        bars = board.page.css(f"#chart-{name} .drawing a title::text").getall()
        assert [bar.split(":")[0] for bar in bars] == days(9, 8, 7, 6, 3, 2)
        assert "down: 2 (shaky)" in board.basis(name)
    assert f"{days(5)[0]},1,0,Incomplete: shaky down" in board.download("new-and-closed", "csv").text
    assert board.page.css("#chart-open .basis a::attr(href)").get() == "?source=steady"
    assert not gaps(Dashboard(reader, "jobs", source="steady"))


def test_a_failure_that_is_over_within_the_day_is_no_outage(reader):
    ran("shaky", (7, "complete"), (7, "down"), (6, "stopped"), (5, "complete"), (4, "down"), (4, "limited"))
    assert not gaps(Dashboard(reader, "jobs"))


def test_an_outage_spans_the_days_between_failed_runs_and_shows_while_it_lasts(reader):
    ran("shaky", (3, "complete"), (2, "broken"), (0, "broken"))
    assert gaps(Dashboard(reader, "jobs")) == days(2, 1, 0)


def test_a_source_with_nothing_in_the_search_s_dates_still_leaves_its_gap(reader):
    ran("shaky", (5, "down"), (4, "down"))
    ran("unrelated", (8, "down"))
    assert gaps(Dashboard(reader, "jobs", date_from=days(5)[0], date_to=days(4)[0])) == days(5, 4)
    assert gaps(Dashboard(reader, "jobs")) == days(5, 4)


def test_a_week_with_a_day_down_is_drawn_and_marked(reader):
    ran("shaky", (5, "down"))
    board = Dashboard(reader, "jobs", per="week")
    assert not gaps(board)
    assert "shaky down" in board.page.css("#chart-open a:has([opacity]) title::text").get()
