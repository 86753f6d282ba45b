import pytest

from tests.support.prose import posting, prose
from tests.support.records import add

pytestmark = pytest.mark.django_db

TEXT = prose("posting")
FORUM = {"company": "", "location": "", "title": "澄川科技招聘后端开发实习生"}
NO_TEXT = {"description": "", "salary": "10-15K", "experience": "1-3年"}


def are_folded(one, other):
    first, second = add("job", posting(1, **one), posting(2, **(one | other)))
    return first.group == second.group


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({}, {"title": "【急聘】数据分析师（杭州）15-25K·14薪 五险一金 (J10234)"}),
        ({}, {"title": "数据分析师（免费班车）"}),
        ({}, {"company": "澄川"}),
        ({}, {"company": "澄川科技（杭州）有限公司", "location": "浙江省杭州市"}),
        ({}, {"description": TEXT[:180]}),
        ({}, {"description": prose("about us", 3) + TEXT.replace("。", ";\n2. ") + prose("footer", 2)}),
        ({"title": "Java开发工程师"}, {"title": "JAVA工程师"}),
        (
            {"title": "Sr. Analyst", "company": "Fernhill Ltd"},
            {"title": "URGENT: Senior Analyst", "company": "Fernhill"},
        ),
        (
            FORUM,
            {"title": "Re: 【内推】澄川科技招聘后端开发实习生", "description": TEXT + "※ 来源:·求职版·" + prose(2, 2)},
        ),
        (FORUM, {"title": "【实习】【澄川科技】后端开发"}),
        (FORUM | {"description": ""}, {"title": "【内推】澄川科技招后端开发实习生"}),
        (NO_TEXT, {"salary": "1-1.5万"}),
    ],
)
def test_a_repost_is_folded(one, other):
    assert are_folded(one, other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({}, {"title": "行政专员"}),
        ({}, {"location": "南京"}),
        ({}, {"title": "高级数据分析师"}),
        ({}, {"title": "数据分析师（实习）"}),
        ({}, {"company": "杭州澄川物流有限公司"}),
        ({}, {"description": prose("another team")}),
        ({}, {"description": TEXT[:120] + prose("another team", 12)}),
        ({}, {"description": ""}),
        ({"location": "广东省"}, {"location": "山东省"}),
        ({"company": "北京银行"}, {"company": "上海银行"}),
        ({"company": "Fern"}, {"company": "Fernhill"}),
        ({"title": "C++开发"}, {"title": "C#开发"}),
        ({"title": "测试工程师"}, {"title": "测试开发工程师"}),
        ({"title": "Engineer I"}, {"title": "Engineer II"}),
        ({"title": "招聘专员"}, {"title": "专员"}),
        ({"description": "负责门店的日常收银。"}, {"description": "维护仓库里的叉车。"}),
        (NO_TEXT, {"title": "会计"}),
        (NO_TEXT, {"salary": "15-20K"}),
        (NO_TEXT | {"title": "会计(J10021)"}, {"title": "会计(J10022)"}),
        (NO_TEXT, {"experience": "3-5年"}),
        (NO_TEXT, {"location": "杭州-滨江区"}),
        (NO_TEXT | {"company": ""}, {}),
        (NO_TEXT | {"company": "某知名公司"}, {}),
        (FORUM, {"title": "澄川科技招聘前端开发实习生"}),
        (FORUM | {"title": "【北京】澄川科技招后端"}, {"title": "【上海】澄川科技招后端"}),
        (FORUM | {"description": "", "published_at": "2024-03-01"}, {"published_at": "2024-09-01"}),
    ],
)
def test_a_different_job_is_kept_apart(one, other):
    assert not are_folded(one, other)
