import os
import ssl
import stat
import subprocess
import sys

import pytest
import trustme

from tests.support.installation import MANAGE, free_port

CELERY = ("-m", "celery", "-A", "config")
CLOSED = f"127.0.0.1:{free_port()}"


@pytest.mark.parametrize(
    ("words", "name", "value"),
    [
        ((MANAGE, "recipe"), "DATABASE_URL", "mysql://me:hidden-word@127.0.0.1/db"),
        ((MANAGE, "recipe"), "DATABASE_URL", "postgres://me:hidden-word/1@127.0.0.1/db"),
        ((MANAGE, "recipe"), "DATABASE_URL", "postgres://me:hidden-word@127.0.0.1"),
        ((MANAGE, "recipe"), "DATABASE_URL", f"postgres://me:hidden-word@{CLOSED}/db"),
        ((MANAGE, "recipe"), "GLEANERY_URL", "gleanery.example"),
        ((MANAGE, "recipe"), "GLEANERY_URL", "https://gleanery.example/jobs"),
        ((MANAGE, "recipe"), "GLEANERY_SEARCH_PREFIX", "Jobs*"),
        ((MANAGE, "recipe"), "REQUESTS_CA_BUNDLE", "missing.pem"),
        ((MANAGE, "serve"), "ELASTICSEARCH_URL", "localhost"),
        (("-m", "config.wsgi"), "DATABASE_URL", f"postgres://me:hidden-word@{CLOSED}/db"),
        ((*CELERY, "worker"), "CELERY_BROKER_URL", ""),
        ((*CELERY, "beat"), "CELERY_BROKER_URL", "127.0.0.1:6379"),
    ],
    # The port differs from process to process, and xdist needs the same names in each.
    ids=lambda value: value.replace(CLOSED, "closed") if isinstance(value, str) else None,
)
def test_a_wrong_setting_is_named_in_one_line_with_no_password(gleanery, words, name, value):
    env = gleanery.env | {name: value}
    ended = subprocess.run([sys.executable, *words], env=env, cwd=MANAGE.parent, capture_output=True, timeout=120)
    (line,) = ended.stderr.decode().splitlines()
    assert ended.returncode == 1
    assert name in line
    assert "hidden-word" not in line


def test_check_names_the_servers_that_do_not_answer(gleanery):
    gleanery.env |= {"CELERY_BROKER_URL": f"redis://:hidden-word@{CLOSED}", "ELASTICSEARCH_URL": f"http://{CLOSED}"}
    said = gleanery.run("check", "--database", "default").stderr
    assert "CELERY_BROKER_URL" in said
    assert "ELASTICSEARCH_URL" in said
    assert "hidden-word" not in said


def test_a_broker_s_certificate_is_checked(gleanery, web):
    server = web.serve({})
    server.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(server.tls)
    gleanery.env["CELERY_BROKER_URL"] = f"rediss://:hidden-word@127.0.0.1:{server.server_port}"
    assert "certificate verify failed" in gleanery.run("check", "--database", "default").stderr


@pytest.mark.skipif(os.name != "posix", reason="reads file modes")
@pytest.mark.parametrize(("theirs", "folder_mode"), [([], 0o700), (["notes.txt"], 0o755)])
def test_other_users_cannot_read_passwords_in_a_data_folder_that_existed_before(gleanery, theirs, folder_mode):
    home = gleanery.folder / "home"
    home.mkdir()
    home.chmod(0o755)
    for name in theirs:
        (home / name).touch()
    gleanery.run("backup", gleanery.folder / "all.backup")
    paths = (home, home / "gleanery.sqlite3", home / "secret", gleanery.folder / "all.backup")
    assert [stat.S_IMODE(path.stat().st_mode) for path in paths] == [folder_mode, 0o600, 0o600, 0o600]
