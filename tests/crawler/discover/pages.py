"""Invented pages in the shapes that real sites use."""

from crawler.discover.previewing import preview
from crawler.discover.samples import Sample, document_of
from crawler.discover.working_out import work_out
from crawler.fetch.messages import Reply
from crawler.recipe.compiling import compile_recipe
from records.kinds import get_kind

URL = "https://example.org/list/index.html"
ROLES = ["后端开发工程师", "产品经理", "会计", "数据分析师", "销售代表", "测试工程师"]
FIRMS = ["星河", "远山", "青禾", "白鹭", "长风", "北辰"]
CITIES = ["北京", "上海", "杭州", "成都", "武汉", "西安"]
TOPICS = ["地铁新线开通", "供暖提前试水", "图书馆延长开放", "公园免费入园", "老旧小区改造", "秋季招生安排"]
JOBS = [
    {"id": 1000 + n, "title": role, "company": f"{firm}科技有限公司", "city": city, "pay": f"{10 + n}-{20 + n}K",
     "date": f"2026-03-{20 - n}", "news": f"关于{topic}有关事项的通告"}
    for n, (role, firm, city, topic) in enumerate(zip(ROLES, FIRMS, CITIES, TOPICS, strict=True))
]  # fmt: skip
TEXT = "<p>负责日常的设计、开发与维护，和同事一起把事情做好。</p><p>我们希望你认真、好学，并且愿意分享自己的经验。</p>"
MENU = "".join(f'<li><a href="/column/{100 + n}/">栏目的名称第{n}个</a></li>' for n in range(30))
SIDE = "".join(f'<li><a href="/hot/{900 + n}.html">本周最多人读过的文章第{n}篇</a></li>' for n in range(10))


def each(template, jobs=JOBS):
    return "".join(template.format(**job) for job in jobs)


def page(main, title="某某网"):
    return (
        f'<html><head><title>{title}</title></head><body><ul class="nav">{MENU}</ul><div class="main">{main}</div>'
        f'<div class="sidebar"><ul>{SIDE}</ul></div><div>版权所有 某某网，京ICP备00000000号</div></body></html>'
    )


def job_page(job):
    main = """<h1>{title}</h1><div class="facts"><b>{pay}</b><span>{city} | 3-5年 | 本科</span></div>
        <p class="when">发布时间：{date} 截止日期：2099-12-31</p><a class="firm" href="/company/1">{company}</a>"""
    others = each('<li><a href="/job/{id}">{title}</a><i class="salary">50-60K</i></li>')
    return page(f'{main.format(**job)}<div class="intro">{TEXT}</div><ul>{others}</ul>', f"{job['title']}_某某网")


def reply(text, url=URL):
    return Reply(url, 200, {"Content-Type": "text/html; charset=utf-8"}, text.encode())


def worked_out(text, kind="job", url=URL):
    """The recipe, and what it reads from the page as the page wrote it."""
    sample = Sample(reply(text, url), {url: reply(text, url)})
    data = {"name": "n", "kind": kind} | work_out(document_of(sample.first), url, get_kind(kind)).data
    return data, [shown.written for shown in preview(compile_recipe(data), sample).records]
