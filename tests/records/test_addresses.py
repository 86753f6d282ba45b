import pytest
from hypothesis import given
from hypothesis import strategies as st

from records.addresses import clean_url


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ("../b?id=1&utm_source=x&SPM=2#top", "https://a.example/b?id=1"),
        ("HTTP://Me:pw@B.example:80", "http://b.example/"),
        ("https://b.example:443/x", "https://b.example/x"),
        ("//b.example:8443/x;jsessionid=A1?s=1", "https://b.example:8443/x?s=1"),
        ("/app#/job/7", "https://a.example/app#/job/7"),
        ("/#!article/7", "https://a.example/#!article/7"),
        ("javascript:void(0)", None),
        ("mailto:a@b.example", None),
        ("http://b.example:99999/x", None),
        ("http://[", None),
        ("/" + "x" * 5000, None),
    ],
)
def test_an_address_has_one_spelling(link, expected):
    assert clean_url(link, "https://a.example/list/1") == expected


PIECES = ["http://", "https://", "a.example", "B", ":80", ":443", ":8080", ":0", "/", ".", "..", "x", "?", "#", "%20"]


@given(st.lists(st.sampled_from(PIECES)), st.sampled_from(PIECES[:2]))
def test_the_short_cut_gives_what_the_long_way_does(pieces, scheme):
    link = f"{scheme}a.example{''.join(pieces)}"
    assert clean_url(link, "http://base.example/") == clean_url(f" {link}", "http://base.example/")
