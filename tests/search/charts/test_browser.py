import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.letters.statistics.test_figures import PETITIONS
from tests.search.stock import stock
from tests.support.charts import stock_market
from tests.support.records import add

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]


@pytest.fixture(autouse=True)
def public(settings):
    settings.PUBLIC = True


def test_filtering_saving_a_picture_and_opening_a_bar_by_keyboard(page, live_server):
    jobs = [job for job in stock_market() if not job["closed_at"] and "双休" in job["tags"]]
    page.goto(f"{live_server.url}/jobs/charts/")
    page.locator(".side").get_by_label("双休").check()
    expect(page.locator("#total a")).to_have_text(str(len(jobs)))

    page.locator("#chart-best-paid label", has_text="杭州").click()
    expect(page.locator("#chart-best-paid svg:visible")).to_have_attribute("aria-label", "杭州")
    with page.expect_download() as download:
        page.locator("#chart-cities").get_by_role("button", name="PNG").click()
    assert download.value.suggested_filename.endswith(".png")
    assert download.value.path().read_bytes().startswith(b"\x89PNG")

    page.locator("#chart-cities .drawing a").first.focus()
    page.keyboard.press("Tab")
    expect(page.locator("#chart-cities summary")).to_be_focused()
    for key in ("Shift+Tab", "ArrowDown"):
        page.keyboard.press(key)
    city = page.locator(":focus text").first.text_content()
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(f"{sum(job['city'] == city for job in jobs)} results")


def test_the_page_refreshes_in_place_and_says_when_it_cannot(page, live_server):
    stock({"city": "北京"})
    page.clock.install()
    page.goto(f"{live_server.url}/jobs/charts/")
    page.get_by_label("Refresh").select_option("30")
    page.wait_for_url("**/?refresh=30")
    page.locator("#chart-cities summary").click()
    stock({"city": "上海"})
    page.clock.fast_forward(31_000)
    expect(page.locator("#chart-cities tbody tr:visible")).to_have_count(2)
    page.context.set_offline(True)
    page.clock.fast_forward(31_000)
    expect(page.locator("#stale")).to_be_visible()


@pytest.mark.parametrize(("width", "scheme"), [(390, "dark"), (1440, "light")])
def test_both_pages_fit_and_have_no_serious_fault_of_accessibility(page, live_server, width, scheme):
    stock_market(40)
    letter = {"title": "小区噪音", "question": PETITIONS["a"], "agency": "住建委", "published_at": "2024-03-01"}
    add(
        "letter", letter, letter | {"sender": "市民", "reply": "已处理", "replied_at": "2024-04-02", "category": "投诉"}
    )
    page.set_viewport_size({"width": width, "height": 900})
    page.emulate_media(color_scheme=scheme)
    for plural in ("jobs", "letters"):
        page.goto(f"{live_server.url}/{plural}/charts/")
        page.locator(".chart summary").first.click()
        # Its preloading fetches stylesheets in ways that the content security policy forbids.
        found = Axe().run(page, options={"resultTypes": ["violations"], "preload": False}).response["violations"]
        assert not [(one["id"], one["nodes"][0]["html"]) for one in found if one["impact"] in ("serious", "critical")]
        assert page.evaluate("document.documentElement.scrollWidth") <= width
