import pytest
from lxml import etree

from tests.search.stock import JOBS, paid, stock
from tests.support.charts import Dashboard, days_ago
from tests.support.readers import Reader, texts

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("path", ["/jobs/charts/", "/letters/charts/", "/jobs/charts/cities.csv"])
def test_strangers_see_charts_only_where_the_installation_is_public(path, settings):
    assert Reader().get(path).url.startswith("/login/")
    settings.PUBLIC = True
    assert Reader().get(path).status_code == 200


def test_an_empty_installation_and_an_empty_search_say_so(reader):
    assert texts(reader.look("/jobs/charts/"), ".empty h2") == ["Nothing has been collected yet"]
    stock({"title": "司机"})
    board = Dashboard(reader, "jobs", q="厨师")
    assert board.figures == {"Open jobs": "0"}
    assert len(board.page.css(".chart .nothing")) == len(board.page.css(".chart")) == 10
    assert "Records: 0." in reader.get("/jobs/charts/best-paid.svg?q=厨师").text


@pytest.mark.parametrize("query", ["per=hour", "refresh=0;url=/x", "pay_min=much", "with=city:x"])
def test_a_bad_parameter_is_named(reader, query):
    assert texts(reader.look(f"/jobs/charts/?{query}", status=400), ".empty p")[0].startswith(query.split("=")[0])


@pytest.mark.parametrize("file", ["nothing.csv", "cities.pdf"])
def test_an_unknown_download_is_not_found(reader, file):
    assert reader.get(f"/jobs/charts/{file}").status_code == 404


def test_collected_text_stays_text_in_page_picture_and_spreadsheet(reader):
    name = '=<b a="1">&{0}\x08'
    stock(paid(9000, title=name, company=name, city=name, tags=[name], skills=[name]))
    board = Dashboard(reader, "jobs")
    assert not board.page.css("#charts b")
    board.check_links()
    for chart in ("employers", "tags", "best-paid", "skills", "city-pay"):
        picture = etree.fromstring(board.download(chart, "svg").content)
        assert any(text.startswith('=<b a="1">') for text in picture.itertext())
        table = board.download(chart, "csv").content.decode()
        assert table.startswith("\ufeff") and table.splitlines()[1].startswith("\"'=<b")


def test_a_picture_says_what_it_counts_for_which_search(reader):
    stock({"title": "司机", "city": "北京", "education": "college"}, {"title": "司机", "education": "college"})
    reply = Dashboard(reader, "jobs", q="司机", education="college").download("cities", "svg")
    said = list(etree.fromstring(reply.content).itertext())
    assert reply["Content-Disposition"].startswith('attachment; filename="jobs-cities-')
    assert {"Jobs by city", "北京", "Records: 1. Left out: 1 with no city.", "Search: “司机”; Education: College"} < {
        *said
    }


def test_the_csv_goes_further_than_the_page(reader):
    stock(*({"company": f"公司{number}"} for number in range(30)))
    board = Dashboard(reader, "jobs")
    assert len(board.page.css("#chart-employers tbody tr")) == 12
    assert len(board.rows("employers")) == 30
    assert "The top 12 are shown" in board.basis("employers")


def test_a_reader_s_hidden_jobs_count_unless_the_inbox_was_asked_for(reader):
    hidden, _ = stock({"city": "北京"}, {"city": "北京"})
    reader.mark(JOBS.model.objects.get(id=hidden), hidden=True)
    for parameters, count in [({}, 2), ({"show": "inbox"}, 1)]:
        board = Dashboard(reader, "jobs", **parameters)
        assert board.rows("cities") == {"北京": [count, 1]}
        assert len(reader.titles(board.page.css("#chart-cities .drawing a::attr(href)").get())) == count
        assert bool(board.page.css("#found > .banner:not([hidden])")) == bool(parameters)


def test_the_page_refreshes_without_a_script_too(reader):
    page = reader.look("/jobs/charts/", refresh=60)
    assert page.css("noscript meta[http-equiv=refresh]::attr(content)").get() == "60"
    assert len(page.css("[name=refresh]")) == 1


@pytest.mark.parametrize(("ages", "unit"), [((0, 40), "Day"), ((0, 200), "Week"), ((0, 900), "Month")])
def test_time_is_cut_as_finely_as_fits(reader, ages, unit):
    stock(*({"published_at": days_ago(age)} for age in ages))
    board = Dashboard(reader, "jobs")
    assert texts(board.page, "#chart-open [aria-current]") == [unit]
    assert sum(new for new, _ in board.rows("new-and-closed").values()) == 2


def test_a_stray_date_neither_stretches_the_chart_nor_goes_unmentioned(reader):
    stock(*({"published_at": days_ago(age)} for age in [*[1] * 30, 20_000, -50]))
    board = Dashboard(reader, "jobs")
    assert len(board.page.css("#chart-new-and-closed tbody tr")) == 62
    assert board.basis("new-and-closed").startswith("Records: 30. Left out: 2 outside these dates.")
