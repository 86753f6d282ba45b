import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from search.highlight import highlight, snippet
from search.query import parse


def query(typed):
    return parse(typed, {"title": "text_title"})


@pytest.mark.parametrize(
    ("text", "typed", "marked"),
    [
        ("ＪＡＶＡ开发 JavaScript", "java", "[ＪＡＶＡ]开发 JavaScript"),
        ("C/C++、C#", "c", "[C]/C++、C#"),
        ("C/C++11 ASP.NET", "c++ .net", "C/[C++]11 ASP[.NET]"),
        ("大数据库", "数据 大数据 -库", "[大数据]库"),
        ("Spark, Flink\nSpark\nFlink", '"spark flink"', "[Spark, Flink]\nSpark\nFlink"),
        ("<b>&amp", "amp b", "&lt;[b]&gt;&amp;[amp]"),
    ],
)
def test_what_search_would_match_is_marked(text, typed, marked):
    assert highlight(text, query(typed)) == marked.replace("[", "<mark>").replace("]", "</mark>")


def test_a_field_query_marks_its_own_column_only():
    assert highlight("算法", query("title:算法"), "title") == "<mark>算法</mark>"
    assert highlight("算法", query("title:算法"), "company") == "算法"


def test_a_snippet_shows_the_place_with_the_most_words():
    text = "风控" + "甲" * 500 + "\n用Spark做风控\n" + "乙" * 500
    assert snippet(text, query("spark 风控"), 40).startswith("…用<mark>Spark</mark>做<mark>风控</mark> 乙")
    assert snippet(text, query("没有"), 4) == "风控甲甲…"


@given(st.text("<>&\"'ac+#.数据 \n"), st.text('<>&"ac+#.数据 ', max_size=12))
def test_text_stays_text(text, typed):
    plain = re.sub("</?mark>", "", highlight(text, query(typed)))
    assert plain == html.escape(text)
    assert "<" not in re.sub("</?mark>", "", snippet(text, query(typed), 10))
