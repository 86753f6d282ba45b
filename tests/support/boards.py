"""A small job board to crawl, and ways to crawl it."""

from crawler.crawling import crawl_now
from crawler.runs import start_run
from crawler.sites import save_site
from jobs.models import Job


class Board:
    """`jobs` maps each number to its title, and lists show the highest first. `server.routes` overrules any page."""

    def __init__(self, web, count=5, per_page=10):
        self.jobs = {number: f"职位{number}" for number in range(1, count + 1)}
        self.per_page, self.pinned, self.unlisted, self.pay = per_page, [], set(), "10-15k"
        self.server = web.serve({"*": self.answer})
        self.routes, self.origin = self.server.routes, self.server.origin

    def answer(self, request):
        if request.path == "/list":
            return self.listing(int(request.params.get("page", 1)))
        number = request.path.removeprefix("/job/")
        if number.isdecimal() and int(number) in self.jobs:
            return (
                f"<h1>{self.jobs[int(number)]}</h1><b class=company>公司{number}</b><i class=pay>{self.pay}</i>"
                f"<u class=place>{['北京', '上海'][int(number) % 2]}</u><p>第{number}号岗位的职责。</p>"
            )
        return None

    def listing(self, page):
        listed = sorted(self.jobs.keys() - self.unlisted, reverse=True)
        shown = self.pinned + listed[(page - 1) * self.per_page : page * self.per_page]
        rows = "".join(f'<li><a href="/job/{number}?utm_source=list">{self.jobs[number]}</a></li>' for number in shown)
        more = f'<a class=next href="?page={page + 1}">下一页</a>' if page * self.per_page < len(listed) else ""
        return f"<ul>{rows}</ul>{more}"

    def recipe(self, **changes):
        fields = {"title": "h1", "company": ".company", "salary": ".pay", "location": ".place", "description": "p"}
        return {
            "name": "board", "kind": "job", "start": [f"{self.origin}/list"], "delay": 0,
            "list": {"item": "li", "link": "a::attr(href)", "next": "a.next::attr(href)"},
            "detail": {"fields": fields},
        } | changes  # fmt: skip

    def asked(self):
        """What was asked for since the last call."""
        targets = self.server.targets
        self.server.log.clear()
        return targets


def crawl(recipe, **options):
    run = start_run(save_site(recipe), **options)
    crawl_now([run])
    return run


def titles(**filters):
    return sorted(Job.objects.filter(**filters).values_list("title", flat=True))
