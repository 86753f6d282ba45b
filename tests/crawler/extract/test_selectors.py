import cssselect
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.extract.document import parse
from crawler.extract.fields import Pattern, Rule
from crawler.extract.selectors import Selector, SelectorError


def values(selector, body, content_type="", **rule):
    document = parse("http://a.example/x/", body if isinstance(body, bytes) else body.encode(), content_type)
    return list(Rule((Selector(selector),), **rule).values(document))


@pytest.mark.parametrize(
    ("selector", "body", "expected"),
    [
        ("div", "<div> a\n b<script>x()</script><p>c<b>d</b></p>e<br>f<i style='display: none'>g</i></div>",
         ["a b\ncd\ne\nf"]),
        ("pre", "<pre>a\nb</pre>", ["a\nb"]),
        ("a::attr(href)", "<a href=' /1 '>x</a><a href=''>y</a>", ["/1"]),
        ("p::text", "<p>a<b>b</b>c</p>", ["a", "c"]),
        ("p:contains('时间')", "<p>地点</p><p>时间：今天</p>", ["时间：今天"]),
        ("(//p)[2]", "<p>a</p><p>b</p>", ["b"]),
        ("body #text", "<html><body><p>a</p></body></html><div id=text>见<道路交通安全法></div>",
         ["见<道路交通安全法>"]),
        ("rows[].t", "{rows:[{t:'it\\'s: a',},{t:5}]}", ["it's: a", "5"]),
        ("t", 'back({"t": "&lt;p&gt;a&lt;/p&gt;&lt;p&gt;b&lt;/p&gt;"});', ["a\nb"]),
        ("job jobTitle", '<?xml version="1.0"?><r xmlns="urn:x"><job><jobTitle>a</jobTitle></job></r>', ["a"]),
        ("p", "[置顶] <p>a</p>", ["a"]),
        ("p", "", []),
    ],
)  # fmt: skip
def test_a_selector_gives_the_visible_text_of_its_matches(selector, body, expected):
    assert values(selector, body) == expected


@pytest.mark.parametrize(
    ("encoding", "content_type", "head"),
    [
        ("gbk", "text/html; charset=gb2312", ""),
        ("gbk", "", "<meta charset=gb2312>"),
        ("gbk", "", ""),
        ("utf-8", "", ""),
    ],
)
def test_chinese_text_is_intact_however_its_encoding_is_declared(encoding, content_type, head):
    assert values("p", f"{head}<p>堃公司招聘信息</p>".encode(encoding), content_type) == ["堃公司招聘信息"]


def test_the_first_group_of_a_pattern_goes_into_the_template():
    assert values("p", "<p>no</p><p>id=7;</p>", pattern=Pattern(r"id=(\d)"), template="/job/{}") == ["/job/7"]


@pytest.mark.parametrize("source", ["div[", "//a[", "//a[nosuch()]x", "a::before", ""])
def test_a_bad_selector_is_refused(source):
    with pytest.raises(SelectorError):
        Selector(source)


CLASSES = st.sampled_from(["a", "b", "ab", "a b", " b  a "])
TREES = st.recursive(
    st.just("x"),
    lambda inner: st.builds(lambda c, parts: f'<div class="{c}">{"".join(parts)}</div>', CLASSES, st.lists(inner)),
    max_leaves=15,
)


@given(TREES, st.sampled_from([".a", ".a.b", ".a .b", ".b > .a", ".a + div", ".ab ~ .a", ".a:first-child", ".a, .b"]))
def test_the_class_index_finds_what_a_plain_search_does(tree, source):
    document = parse("http://a.example/", tree.encode())
    assert Selector(source).find(document) == document.root.xpath(cssselect.HTMLTranslator().css_to_xpath(source))


@pytest.mark.parametrize("selector", ["a[?b > `0`]", "a[::0]", "ceil(`1e999`)"])
def test_an_expression_that_fails_on_the_data_is_named(selector):
    with pytest.raises(SelectorError) as raised:
        values(selector, '{"a": [{"b": "2"}]}')
    assert selector in str(raised.value)
