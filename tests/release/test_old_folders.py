import json
import shutil

import pytest
import requests

from tests.release.make_folder import FOLDERS, PASSWORD


@pytest.mark.parametrize("archive", sorted(FOLDERS.glob("*.zip")), ids=lambda archive: archive.stem)
def test_a_released_versions_data_folder_opens_whole(gleanery, archive):
    shutil.unpack_archive(archive, gleanery.folder)
    # It reads every column of every table, and so fails if a migration was rewritten.
    gleanery.run("backup", gleanery.folder / "all.backup")
    assert "3 pages" in gleanery.run("export", "pages", "--output", gleanery.folder / "pages").stderr
    jobs = gleanery.export("jobs")
    assert sorted((job["city"], job["monthly_pay"], bool(job["duplicate_of"])) for job in jobs) == [
        ("北京", 20_000, False),
        ("北京", 20_000, True),
        ("成都", 7_000, False),
    ]
    assert json.loads(gleanery.run("search", "--saved", "mine", "--format", "json").stdout)["total"] == 1

    with gleanery.serving() as address, requests.Session() as browser:
        token = {"Authorization": f"Bearer {(gleanery.folder / 'token').read_text(encoding='ascii')}"}
        for search, title in {
            "jobs?show=starred": "会计",
            "letters?q=修好": "路灯不亮",
            "articles?q=公里": "地铁新线开通",
        }.items():
            results = requests.get(f"{address}/api/{search}", headers=token, timeout=30).json()["results"]
            assert [record["title"] for record in results] == [title]
        form = {"csrfmiddlewaretoken": browser.get(f"{address}/login/").cookies["csrftoken"]}
        browser.post(f"{address}/login/", form | {"username": "admin", "password": PASSWORD})
        for table, shown in {"site": "board", "run": "board", "proxy": "127.0.0.1"}.items():
            assert shown in browser.get(f"{address}/admin/crawler/{table}/").text
