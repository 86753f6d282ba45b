import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from search.analysis import LONGEST_WORD, analyse, fold, matching


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("大数据", "大 大数 数据 据"),
        ("3年Java", "3 年 年 java"),
        ("ＪＡＶＡ，Go", "java go"),
        ("C/C++11、C#、ASP.NET", "c cPP 11 cS asp Dnet"),
        ("java+python #java# 5++ a.network", "java python java 5 a network"),
        ("甲\n乙", "甲 甲 | 乙 乙"),
        ("ﬁx Ⅱ Java™ cafe\u0301", "fix ii java café"),
        ("𠮷野", "𠮷 𠮷野 野"),
        ("\U000323b0野", "\U000323b0 \U000323b0野 野"),
        ("a\0b \ud800 😀", "a b"),
        ("x" * 500 + " y", "x" * LONGEST_WORD + " y"),
        ("", ""),
    ],
    ids=ascii,
)
def test_text_becomes_words_and_pairs(text, tokens):
    assert analyse([text])[0].split() == tokens.split()


@example(["a\0b", "ﬁx", "\0"])
@given(st.lists(st.text(), max_size=5))
def test_a_text_gives_the_same_tokens_alone_as_in_a_batch(texts):
    assert [tokens.split() for tokens in analyse(texts)] == [analyse([text])[0].split() for text in texts]


@given(st.text())
def test_folding_keeps_every_character_in_its_place(text):
    assert len(fold(text)) == len(text)


def test_punctuation_alone_is_no_search_term():
    assert matching("text", "★ -- \n") is None
