import subprocess
import sys

import pytest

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
