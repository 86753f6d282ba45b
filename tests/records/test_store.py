import pytest

from jobs.models import Job
from tests.support.records import add

pytestmark = pytest.mark.django_db


def test_an_address_seen_again_updates_its_record_and_keeps_the_fields_it_lacks():
    add("job", {"url": "https://a.example/1?utm_source=x", "title": "会计", "company": "甲公司"})
    add("job", {"url": "https://a.example/1#top", "title": "高级会计"})
    assert list(Job.objects.values_list("url", "title", "company")) == [("https://a.example/1", "高级会计", "甲公司")]
