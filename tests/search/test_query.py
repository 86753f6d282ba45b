import pytest
from hypothesis import given
from hypothesis import strategies as st

from search.query import MAX_TERMS, TooLong, parse

FIELDS = {"company": "firm", "公司": "firm"}


def written(query):
    return " & ".join(
        " | ".join(f"{'-' * term.excluded}{term.field}({term.text})" for term in terms) for terms in query.demands
    )


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("a b OR c -d", "text(a) & text(b) | text(c) & -text(d)"),
        ("北京，算法　java", "text(北京) & text(算法) & text(java)"),
        ('"a b" -“c d”', "text(a b) & -text(c d)"),
        ('Company:腾讯 -公司： "甲 乙"', "firm(腾讯) & -firm(甲 乙)"),
        ("http://a.example front-end", "text(http://a.example) & text(front-end)"),
        ('a AND b or "OR"', "text(a) & text(b) & text(or) & text(OR)"),
        ('OR a OR OR b OR - "c', "text(a) | text(b) | text(c)"),
        ('" - * \\ (/', ""),
    ],
)
def test_a_query_is_read_as_a_person_would(typed, meant):
    assert written(parse(typed, FIELDS)) == meant


@given(st.text(max_size=MAX_TERMS) | st.text('"-:OR 公司a', max_size=MAX_TERMS))
def test_whatever_is_typed_gives_terms_taken_from_it(typed):
    assert all(term.text in typed for terms in parse(typed, FIELDS).demands for term in terms)


def test_a_phrase_may_be_long_but_may_not_repeat_a_word_without_end():
    assert parse('"' + " ".join(map(str, range(200))) + '"', FIELDS).demands
    assert parse("哈" * MAX_TERMS, FIELDS).demands
    for typed in ("哈" * 1000, '"' + "的 " * 100):
        with pytest.raises(TooLong):
            parse(typed, FIELDS)
