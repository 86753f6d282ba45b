from datetime import timedelta
from urllib.parse import quote

import psycopg
import pytest
from django.core.management import CommandError, call_command
from django.test import override_settings
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from jobs.models import JobCount
from jobs.reports.computing import REPORTS
from jobs.reports.publishing import target_of
from tests.cluster.mariadb import MariaDB
from tests.jobs.reports.test_reports import stored
from tests.search.stock import paid, stock
from tests.support.charts import stock_market
from tests.support.installation import free_port

PASSWORD = "s3cr@t/密#?"


def publish(url):
    with override_settings(PUBLISH_URL=url):
        call_command("report", "--publish")


@pytest.fixture(scope="module")
def mariadb_server():
    with MariaDB() as server:
        yield server


@pytest.fixture(params=["mariadb", "postgresql"])
def target(request):
    """An empty database's address, and a function that runs SQL there."""
    server = request.getfixturevalue(f"{request.param}_server")
    if request.param == "mariadb":
        name = server.new_database(PASSWORD)
        url, connection = f"mysql://{name}:{PASSWORD}@127.0.0.1:{server.port}/{name}", server.connect(name)
    else:
        url = server.new_database()
        connection = psycopg.connect(url, autocommit=True)

    def run(sql):
        cursor = connection.cursor()
        cursor.execute(sql)
        return list(cursor.fetchall()) if cursor.description else None

    with connection:
        yield url, run


@pytest.mark.cluster
@pytest.mark.django_db
def test_publishing_twice_leaves_the_same_tables_there_and_spares_other_days(target):
    url, run = target
    stock_market(60)
    JobCount.objects.create(process_date=timezone.localdate() - timedelta(1), total_job_count=7)
    publish(url)
    run("INSERT INTO job_tag VALUES ('2001-01-01', 'theirs', 1)")
    stock(paid(99_000, title="🚀 O'Brien \\ 100%s", city="北京", tags=["go"]))
    publish(url)
    for name, report in REPORTS.items():
        there = run(f"SELECT {', '.join(report.columns)} FROM {name} WHERE process_date > '2001-01-01'")
        assert sorted(there, key=str) == sorted(stored(name), key=str)
    assert run("SELECT DISTINCT currency FROM job_city_salary") == [("CNY",)]
    assert run("SELECT tag_count FROM job_tag WHERE job_tag IN ('theirs', 'go')") == [(1,), (1,)]


@pytest.mark.cluster
@pytest.mark.django_db
def test_a_failure_half_way_changes_nothing_there(target):
    url, run = target
    stock({"tags": ["双休"]})
    publish(url)
    run("ALTER TABLE job_tag DROP COLUMN tag_count")
    stock({})
    with pytest.raises(CommandError, match=r"Nothing was published.*tag_count"):
        publish(url)
    assert run("SELECT total_job_count FROM job_count") == [(1,)]


@pytest.mark.cluster
@pytest.mark.django_db
def test_a_refused_password_is_not_repeated(mariadb_server):
    name = mariadb_server.new_database(PASSWORD)
    with pytest.raises(CommandError, match="Access denied") as raised:
        publish(f"mysql://{name}:s3cr3t@127.0.0.1:{mariadb_server.port}/{name}")
    assert "s3cr" not in str(raised.value)


@pytest.mark.django_db
@pytest.mark.parametrize(
    "url",
    [
        "mysql://me:s3cr@t/#?@127.0.0.1:{port}/db",
        "postgresql://me:s3cr%40t@127.0.0.1:{port}/db?sslmode=require",
        "postgresql://me@127.0.0.1:{port}/db?password=s3cr",
        "mysql://me:s3cr@127.0.0.1:{port}/db?ssl_ca=missing.pem",
        "oracle://me:s3cr@127.0.0.1:{port}/db",
        "mysql://me:s3cr/db",
        "",
    ],
)
def test_no_error_shows_the_password(url):
    with pytest.raises(CommandError) as raised:
        publish(url.format(port=free_port()))
    assert "s3cr" not in str(raised.value)


@pytest.mark.django_db
def test_an_address_on_the_command_line_is_refused_and_not_repeated():
    with pytest.raises(CommandError, match="GLEANERY_PUBLISH_URL") as raised:
        call_command("report", "--publish", f"mysql://me:s3cr@127.0.0.1:{free_port()}/db")
    assert "s3cr" not in str(raised.value)


@given(st.text("ab1:@/?#&=[]\\ \n密", min_size=1), st.booleans())
def test_any_password_is_read_whole_whether_escaped_or_not(password, escaped):
    target = target_of(f"postgres://me:{quote(password, safe='') if escaped else password}@[::1]:5/db")
    assert target.name == "db on [::1]"
    assert target.arguments.items() >= {"user": "me", "password": password, "host": "::1", "port": 5}.items()
