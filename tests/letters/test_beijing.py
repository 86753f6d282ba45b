import pytest

from crawler.models import QueuedPages
from crawler.recipe import builtin
from crawler.recipe.files import from_toml, to_toml
from crawler.saved import folders, queued
from letters.kind import KIND
from letters.models import Letter
from tests.support.boards import crawl

pytestmark = pytest.mark.django_db

QUESTION = "路口的灯不亮。\n依照<道路交通安全法>，时间：每晚七点。"
REPLIES = [("区政府", "2024-03-04", "来信收悉。"), ("市交通委", "2024-03-09", "已修好。\n感谢监督。")]


def letter_page(layout, replies=REPLIES, title="路灯不亮"):
    def text(classes, words):
        paragraphs = "".join(f"<p>{line}</p>" for line in words.splitlines())
        if layout == "older":
            return f'<div class="col-xs-12 {classes}">{words}</div>'
        return f'<div class="col-xs-12 text-format">{paragraphs}</div>'

    def heading(words):
        return f'<div class="col-xs-9 o-font4 my-2"><strong>{words}</strong></div>'

    answers = "".join(
        f'<div class="column o-border-bottom">{heading(agency)}<div class="col-sm-3 my-2">答复时间：{date}</div>'
        f"{text('p-4 text-muted', words)}</div>"
        for agency, date, words in replies
    )
    return (
        '<meta charset=utf-8><meta name="Keywords" content="建议类信件详细信息">'
        f'<div class="row o-border p-2"><div class="o-border-bottom2">{heading(title)}</div>'
        '<div class="text-muted">来信人：匿名用户</div><div class="text-muted ">时间：2024-03-01</div>'
        f'{text("p-2 text-muted mx-2", QUESTION)}</div><div class="row o-border p-2">{answers}</div>'
    )


@pytest.mark.parametrize("layout", ["older", "newer"])
def test_the_built_in_recipe_reads_the_list_and_both_layouts(web, layout):
    rows = "{originalId:'AH1',letterTypeName:'建议',letterTitle:'a: \\'b\\''},{originalId:'AH2',letterTypeName:'咨询'}"
    server = web.serve({
        "/hudong/hdjl/sindex/bjah-index-hdjl!letterListJson.action": f"{{page:{{pageNo:'1'}},result:[{rows}]}}",
        "/hudong/hdjl/com.web.suggest.suggesDetail.flow?originalId=AH1": letter_page(layout),
        "/hudong/hdjl/com.web.consult.consultDetail.flow?originalId=AH2": letter_page(layout, [], "未答复"),
    })  # fmt: skip
    recipe = to_toml(builtin.named("beijing-letters")).replace("https://www.beijing.gov.cn", server.origin)
    assert crawl(from_toml(recipe), delay=0).outcome == "complete"

    letter = Letter.objects.get(title="路灯不亮")
    assert (letter.category, letter.sender, letter.question, letter.agency) == ("建议", "匿名用户", QUESTION, "区政府")
    assert [(reply["agency"], reply["replied_at"][:10], reply["text"]) for reply in letter.replies] == REPLIES
    assert letter.reply == "来信收悉。\n已修好。\n感谢监督。"
    assert Letter.objects.values_list("replies", "agency", "reply").get(title="未答复") == ([], None, None)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "a.html").write_text(f"<url>https://letters.example/1</url>\n{letter_page('older')}", "utf-8")
    (tmp_path / "b.HTM").write_text(letter_page("newer", title="没有地址"), "utf-8-sig")
    (tmp_path / "empty.html").touch()
    (tmp_path / "junk.html").write_bytes(bytes(range(256)))
    return tmp_path


def test_a_folder_is_imported_once_and_unreadable_files_are_listed(folder):
    for new in (2, 0):
        problems = []
        summary = folders.import_pages(KIND, [folder], None, None, problems.append)
        assert (summary.read, summary.new, summary.rejected) == (4, new, 2)
        assert [problem.split(":")[-3].rpartition("/")[2] for problem in problems] == ["empty.html", "junk.html"]
    assert dict(Letter.objects.values_list("title", "url")) == {
        "路灯不亮": "https://letters.example/1",
        "没有地址": None,
    }


def test_a_queued_folder_needs_no_disk_and_keeps_the_list_of_unreadable_files(folder, admin_client):
    assert queued.queue_pages(KIND, [folder], None, None) == 4
    for file in folder.iterdir():
        file.unlink()
    assert queued.read_next()
    assert (Letter.objects.count(), QueuedPages.objects.get().batch) == (2, None)
    assert "junk.html" in admin_client.get("/admin/crawler/queuedpages/").text
