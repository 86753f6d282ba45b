import pytest

from tests.support.prose import prose
from tests.support.records import add

pytestmark = pytest.mark.django_db

BODY = prose("story", 40)
STORY = {"title": "本市新开三条夜间公交线路", "body": BODY, "published_at": "2024-03-01"}


def are_folded(one, other):
    rows = (STORY | one | {"url": "https://a.example/1"}, STORY | one | other | {"url": "https://b.example/1"})
    first, second = (add("article", row)[0] for row in rows)
    return first.group == second.group


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({}, {"title": "本市新开三条夜间公交线路_晚报网", "body": f"晚报3月2日电 {BODY}（责任编辑：某某）"}),
        ({}, {"title": "夜归人有车坐了", "body": prose("editor's note", 2) + BODY}),
        ({}, {"body": BODY[:420]}),
        ({"body": ""}, {}),
    ],
)
def test_a_syndicated_article_is_folded(one, other):
    assert are_folded(one, other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({}, {"body": prose("another story", 40)}),
        ({"body": f"{BODY}收盘3021.5点，涨0.4%。"}, {"body": f"{BODY}收盘2987.1点，涨1.2%。"}),
        ({"title": "第12号通告"}, {"title": "第13号通告"}),
        ({"title": "关于东湖的批复", "body": f"东湖{BODY}"}, {"title": "关于西岭的批复", "body": f"西岭{BODY}"}),
        ({"body": ""}, {"published_at": "2024-03-08"}),
        ({"body": "", "title": "通知"}, {}),
    ],
)
def test_a_different_article_is_kept_apart(one, other):
    assert not are_folded(one, other)
