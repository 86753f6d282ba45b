"""A morning's use, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from inbox.tasks import send_digests
from tests.search.views.test_pages import LETTER
from tests.support.accessibility import faults_of
from tests.support.boards import Board, crawl
from tests.support.readers import PASSWORD, Reader, job, repost
from tests.support.records import add

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]


def sign_in(page, live_server, path="/jobs/"):
    reader = Reader("reader")
    page.goto(live_server.url + path)
    page.get_by_label("Username").fill("reader")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url(live_server.url + path)
    return reader


def titles(page):
    return expect(page.locator(".result [data-key=o]"))


def test_a_morning_s_use(page, live_server, web, mailbox):
    board = Board(web, count=0)
    board.jobs = {2: "数据分析师", 4: "外包数据标注", 6: "数据工程师", 7: "数据产品经理", 8: "司机"}
    crawl(board.recipe())
    sign_in(page, live_server, "/jobs/?sort=added")
    expect(page.locator("#tab-unread")).to_have_text("Unread 5")

    page.get_by_label("Never show").fill("外包")
    page.get_by_role("button", name="Exclude").click()
    expect(page.get_by_role("link", name="1 hidden by your lists")).to_be_visible()

    page.keyboard.press("/")
    page.keyboard.type("数据\n")
    expect(page.locator("#total")).to_have_text("3 results")
    page.get_by_role("checkbox", name="北京").check()
    expect(page.locator("#total")).to_have_text("2 results")
    first, second = page.locator(".result [data-key=o]").all_inner_texts()

    for key in "jjko":
        page.keyboard.press(key)
    expect(page.locator("h1")).to_have_text(first)
    page.go_back()
    expect(page.locator("#tab-unread")).to_have_text("Unread 1")
    expect(page.locator(".result").first).to_be_focused()
    page.keyboard.press("j")
    page.keyboard.press("s")
    expect(page.locator("[name=starred][aria-pressed=true]")).to_have_count(1)
    page.get_by_role("link", name="Starred").click()
    titles(page).to_have_text([second])

    page.get_by_text("Save this search").click()
    expect(page.get_by_label("Name")).to_have_value("数据 北京")
    page.get_by_role("button", name="Save", exact=True).click()
    page.get_by_label("Send a digest").select_option("soon")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("#saved")).to_have_text("数据 北京 1")

    board.jobs |= {10: "数据科学家", 11: "上海数据专员", 12: "外包数据录入"}
    crawl(board.recipe())
    send_digests()
    assert [message["Subject"] for message in mailbox] == ["数据 北京: 1 new result"]
    assert mailbox.bodies[0].startswith("数据科学家")


def test_results_change_in_place_and_back_undoes_each_step(page, live_server):
    add("job", *(job(f"会计{number}", location="北京") for number in range(31)), job("司机", location="上海"))
    sign_in(page, live_server)
    page.evaluate("window.loadedOnce = true")
    page.locator("#q").press_sequentially("司")
    expect(page.locator("#suggestions option").first).to_have_attribute("value", re.compile("司"))
    page.locator("#q").fill("")
    page.get_by_role("checkbox", name="北京").check()
    expect(page).to_have_url(re.compile(r"\?city=%E5%8C%97%E4%BA%AC$"))
    expect(page.get_by_role("checkbox", name="北京")).to_be_focused()
    page.locator(".result").last.focus()
    page.keyboard.press("j")
    titles(page).to_have_text(["会计0"])
    page.locator(".chip").click()
    expect(page.locator("#total")).to_have_text("32 results")
    page.go_back()
    titles(page).to_have_text(["会计0"])
    expect(page.get_by_role("checkbox", name="北京")).to_be_checked()
    assert page.evaluate("window.loadedOnce")


def test_counts_that_were_put_off_arrive_and_follow_each_mark(page, live_server, monkeypatch):
    monkeypatch.setattr("inbox.views.reading.MANY_MARKS", 0)
    add("job", job("会计"), job("司机"), job("厨师"))
    sign_in(page, live_server)
    page.get_by_role("button", name="Read", exact=True).first.click()
    expect(page.locator("#tab-unread")).to_have_text("Unread 2")
    expect(page.get_by_role("button", name="Read", exact=True).first).to_be_focused()
    page.reload()
    expect(page.locator("#tab-unread")).to_have_text("Unread 2")
    for key in "jjx":
        page.keyboard.press(key)
    expect(page.locator("#tab-unread")).to_have_text("Unread 1")


def test_a_phone_without_javascript_can_filter_and_mark(chromium, live_server):
    add("job", job("会计", location="北京"), job("司机", location="上海"))
    with chromium.new_context(java_script_enabled=False, viewport={"width": 390, "height": 800}, locale="en") as phone:
        page = phone.new_page()
        sign_in(page, live_server)
        page.locator("[for=show-side]").click()
        page.get_by_role("checkbox", name="上海").check()
        page.get_by_role("button", name="Apply filters").click()
        titles(page).to_have_text(["司机"])
        page.get_by_role("button", name="Star").click()
        expect(page.get_by_role("button", name="Star")).to_have_attribute("aria-pressed", "true")
        titles(page).to_have_text(["司机"])


@pytest.mark.parametrize(("width", "scheme"), [(1440, "light"), (390, "dark")])
def test_every_page_fits_and_axe_finds_nothing_serious(page, live_server, width, scheme):
    details = {"salary": "20-30k", "location": "北京", "tags": ["双休"], "description": "Python " + "x" * 200}
    first, _ = add("job", job("算法工程师", **details, extra={"规模": "50人"}), job("司机", salary="面议"))
    add("job", repost(first), source="other")
    add("letter", LETTER, {"title": "没有回音"})
    add("article", {"title": "新闻", "body": "正文"})
    page.set_viewport_size({"width": width, "height": 900})
    page.emulate_media(color_scheme=scheme)
    saved = sign_in(page, live_server).save("q=算法")
    paths = [
        "/jobs/1/", "/jobs/?q=算法 OR 司机&closed=include", "/jobs/?q=没有", "/jobs/?page=x", "/letters/",
        "/letters/1/", "/articles/1/", "/jobs/lists/", f"/saved/{saved.id}/", "/account/", "/login/", "/nowhere",
    ]  # fmt: skip
    faults = []
    for path in paths:
        page.goto(live_server.url + path)
        faults += faults_of(page)
    assert not faults
