import re
from pathlib import Path

import pytest
from django.core.management import get_commands, load_command_class

from crawler.recipe.files import from_toml
from jobs.models import Job
from tests.letters.test_beijing import letter_page
from tests.records.tables.support import HEADER, ROWS, as_csv, as_xlsx
from tests.release.manual import PAGES, ROOT, anchors, blocks, commands, prose
from tests.support.boards import crawl
from tests.support.readers import Reader

# These need a server, or never return. They are parsed here, and run by the tests of their own features.
NOT_RUN = {"--publish", "serve", "restore", "check"}


def load(name):
    return load_command_class(get_commands()[name], name)


@pytest.mark.parametrize("page", PAGES)
def test_every_link_leads_to_a_file_and_a_heading(page):
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(PAGES[page])):
        file, _, anchor = link.partition("#")
        target = (ROOT / page).parent / file if file else ROOT / page
        if not target.exists() or (anchor and anchor not in anchors(target.read_text(encoding="utf-8"))):
            broken.append(link)
    assert broken == []


@pytest.mark.parametrize("readme", [page for page in PAGES if page.startswith("README")])
def test_the_readme_links_to_every_page(readme):
    assert [page for page in PAGES if page.startswith("docs/") and f"({page})" not in PAGES[readme]] == []


def test_the_settings_that_are_documented_are_those_that_are_read():
    read = set(re.findall(r'"(GLEANERY_\w+|\w+_URL)"', (ROOT / "config/settings.py").read_text(encoding="utf-8")))
    assert [name for name in read if name not in PAGES["docs/settings.md"] + PAGES["docs/engines.md"]] == []
    named = set(re.findall(r"GLEANERY_[A-Z_]*[A-Z]\b", "".join(PAGES.values())))
    assert named - read - set(re.findall(r"GLEANERY_\w+", (ROOT / "compose.yaml").read_text(encoding="utf-8"))) == set()


def test_every_command_and_option_that_is_mentioned_exists():
    for name, rest in re.findall(r"`gleanery (\w+)([^`]*)`", "".join(map(prose, PAGES.values()))):
        usage = load(name).create_parser("gleanery", name).format_usage()
        assert set(re.findall(r"--[\w-]+", rest)) <= set(re.findall(r"--[\w-]+", usage)), name + rest


@pytest.fixture
def readers_folder(tmp_path, monkeypatch):
    """The current folder, with the files that the manual takes its reader to have."""
    files = {
        "猎聘.xlsx": as_xlsx([HEADER, *ROWS]),
        "no-header.xlsx": as_xlsx(ROWS),
        "exports/march.csv": as_csv([HEADER, *ROWS]),
        "list.csv": as_csv([["职位", "福利", "联系人"], ["会计", "双休", "人事部"]]),
        "saved-pages/1.html": letter_page("older").encode(),
    }
    monkeypatch.chdir(tmp_path)
    for name, content in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(content)


@pytest.fixture
def board(web):
    """The site that the manual's recipe describes."""
    titles = ["数据分析师", "算法工程师", "测试工程师", "产品经理"]
    cards = "".join(f'<div class=job-card><a href="/job/{n}">{title}</a></div>' for n, title in enumerate(titles))
    facts = "<p class=salary>15-25K</p><time>发布于2024-03-15</time><p class=financing>B轮</p>"
    details = {f"/job/{n}": f"<h1>{title}</h1>{facts}" for n, title in enumerate(titles)}
    return web.serve({"/list": cards, "/jobs": cards, **details})


@pytest.mark.parametrize("page", [page for page, text in PAGES.items() if commands(text)])
def test_every_command_that_is_shown_runs(page, transactional_db, readers_folder, board, monkeypatch):
    monkeypatch.setattr("crawler.fetch.pace.Pace.wait_turn", lambda *arguments: None)
    Reader("reader").post("/jobs/save/?q=算法", {"name": "北京算法"})
    load("import").run_from_argv(["gleanery", "import", "letters", "saved-pages"])
    for name, *words in commands(PAGES[page]):
        # Every address goes to loopback, and every path into the current folder.
        words = [re.sub(r"^https?://[^/]+", board.origin, word).lstrip("/") for word in words]
        if NOT_RUN & {name, *words}:
            load(name).create_parser("gleanery", name).parse_args(words)
        else:
            load(name).run_from_argv(["gleanery", name, *words])


def test_the_first_recipe_that_is_shown_reads_its_site(db, board):
    recipe = from_toml(blocks(PAGES["docs/recipes.md"], "toml")[0].replace("https://jobs.example.com", board.origin))
    assert crawl(recipe, delay=0).new == 4
    job = Job.objects.get(title="算法工程师")
    assert (job.monthly_pay, job.published_at.year, job.extra) == (20_000, 2024, {"融资情况": "B轮"})
