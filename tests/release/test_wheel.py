import os
import re
import subprocess
import sys
import zipfile

import pytest
import requests

from crawler.recipe.files import to_toml
from tests.release.manual import ROOT
from tests.support.boards import Board
from tests.support.installation import Installation

pytestmark = pytest.mark.wheel


class FromWheel(Installation):
    """The `gleanery` command of a clean environment, run outside the checkout."""

    def __init__(self, folder, wheel):
        super().__init__(folder)
        self.env.pop("PYTHONPATH", None)
        self.scripts = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
        uv("venv", "--python", sys.executable, folder / "env")
        uv("pip", "install", "--python", folder / "env", "--constraint", ROOT / "requirements.txt", wheel)

    def start(self, *words, **options):
        command = [self.scripts / "gleanery", *map(str, words)]
        return subprocess.Popen(command, env=self.env, cwd=self.folder, encoding="utf-8", **options)


def uv(*words):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *words], check=True)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    uv("build", "--wheel", "--out-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_every_file_of_the_apps_and_no_tests(wheel):
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    folders = {"templates", *(path.parent.name for path in ROOT.glob("*/__init__.py"))} - {"tests", "benchmarks"}
    files = (path for folder in folders for path in (ROOT / folder).rglob("*") if path.is_file())
    assert packed == {path.relative_to(ROOT).as_posix() for path in files if path.suffix != ".pyc"}


def test_the_installed_command_crawls_and_serves_in_chinese(wheel, tmp_path, web):
    gleanery = FromWheel(tmp_path, wheel)
    gleanery.env["GLEANERY_PUBLIC"] = "true"
    assert "来信人" in gleanery.run("recipe", "beijing-letters").stdout
    gleanery.run("demo")
    gleanery.run("crawl", gleanery.write("board.toml", to_toml(Board(web).recipe())))
    with gleanery.serving() as address:
        assert requests.get(f"{address}/api/jobs?source=board", timeout=30).json()["total"] == 5
        for path in ("/jobs/", "/jobs/charts/", "/letters/charts/", "/articles/", "/admin/login/"):
            page = requests.get(address + path, headers={"Accept-Language": "zh-CN"}, timeout=30)
            assert page.ok
            assert ("登录" if "admin" in path else "搜索") in page.text
            files = re.findall(r'"(/static/[^"#]+)', page.text)
            assert {requests.get(address + file, timeout=30).status_code for file in files} == {200}
    assert "Traceback" not in gleanery.log.read_text(encoding="utf-8")
