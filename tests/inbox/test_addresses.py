import pytest

from tests.support.readers import Reader

pytestmark = pytest.mark.django_db


def address_of(reader):
    reader.user.refresh_from_db()
    return reader.user.email


def test_a_reader_s_new_address_counts_once_they_open_the_link_sent_there(reader, mailbox):
    reader.save(frequency="daily", email="new@example.com")
    assert ([message["To"] for message in mailbox], address_of(reader)) == (["new@example.com"], "reader@example.com")
    link, other = mailbox.bodies[0].split()[-1], Reader("other")
    for stranger in (Reader(), other):
        stranger.get(link)
    assert (address_of(reader), address_of(other)) == ("reader@example.com", "other@example.com")
    reader.get(link)
    assert address_of(reader) == "new@example.com"
    reader.post("/account/", {"email": ""})
    assert "has been used" in reader.get(link, follow=True).text
    assert address_of(reader) == ""


def test_a_reader_is_told_when_the_link_cannot_be_sent(reader):
    assert "is unchanged" in reader.post("/account/", {"email": "new@example.com"}, follow=True).text
    assert address_of(reader) == "reader@example.com"


def test_staff_need_no_link():
    admin = Reader("admin", is_staff=True)
    admin.post("/account/", {"email": "new@example.com"})
    assert address_of(admin) == "new@example.com"
