"""Makes this version's data folder, which every later version must open: `python -m tests.release.make_folder`."""

import shutil
import tempfile
import tomllib
from pathlib import Path

from tests.release.manual import ROOT
from tests.support.installation import Installation
from tests.support.web import Web

FOLDERS = Path(__file__).with_name("folders")
PASSWORD = "a long password"
DUTIES = "负责数据仓库的建模与开发，参与实时计算平台的建设，保障数据质量，并为业务部门提供报表和专题分析。"
PAGES = {
    "/": "".join(f'<li><a href="/job/{number}">职位</a></li>' for number in (1, 2, 3)),
    "/job/1": f"<h1>数据工程师</h1><b>青禾科技</b><i>15-25K</i><u>北京</u><p>{DUTIES}</p>",
    "/job/2": f"<h1>【急聘】数据工程师</h1><b>青禾科技</b><i>15-25K</i><u>北京</u><p>{DUTIES}</p>",
    "/job/3": "<h1>会计</h1><b>远山商贸</b><i>6-8千</i><u>成都</u><p>记账。</p>",
}
RECIPE = """
name = "board"
kind = "job"
start = ["ORIGIN"]
delay = 0
list = { item = "li", link = "a::attr(href)" }
detail.fields = { title = "h1", company = "b", salary = "i", location = "u", description = "p" }
"""
TABLES = {
    "letters": "title,question,agency,reply,published_at,replied_at\n"
    "路灯不亮,请修。,区政府,已修好。,2024-03-01,2024-03-04\n",
    "articles": "title,body\n地铁新线开通,全长二十公里。\n",
    "proxies": "127.0.0.1:9\n",
}
ACCOUNT = f"""
from django.contrib.auth.models import User
from django.test import Client
from inbox.models import Token
from jobs.models import Job

user, client = User.objects.create_superuser("admin", password={PASSWORD!r}), Client(HTTP_HOST="localhost")
client.force_login(user, "django.contrib.auth.backends.ModelBackend")
client.post(f"/jobs/{{Job.objects.get(title='会计').id}}/mark/", {{"starred": "on"}})
client.post("/jobs/save/?q=数据", {{"name": "mine"}})
print(Token.issue(user, "script"))
"""


def make_folder(archive: Path) -> Path:
    """A zip file with the data folder, `home`, and the secret of an API token, `token`."""
    with tempfile.TemporaryDirectory() as scratch, Web() as web:
        gleanery, folder = Installation(Path(scratch)), Path(scratch)
        gleanery.run("crawl", gleanery.write("board.toml", RECIPE.replace("ORIGIN", web.serve(PAGES).origin)))
        for what, text in TABLES.items():
            gleanery.run("import", what, gleanery.write(f"{what}.csv", text))
        gleanery.write("token", gleanery.run("shell", "--no-imports", "--command", ACCOUNT).stdout.split()[-1])
        for source in [*folder.glob("*.csv"), folder / "board.toml"]:
            source.unlink()
        return Path(shutil.make_archive(str(archive), "zip", folder))


if __name__ == "__main__":
    version = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
    print(make_folder(FOLDERS / version))
