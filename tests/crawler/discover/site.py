"""An invented job board whose list shows only titles, so that the rest must be found on the jobs' pages."""

from tests.crawler.discover.pages import JOBS, each, job_page, page

ROW = '<li class="job"><a href="/job/{id}">{title}</a><span>编号 J{id} / 全职</span></li>'


def board_routes(row=ROW):
    lists = {
        "/jobs": page(f'<ul>{each(row, JOBS[:4])}</ul><a href="/jobs?p=2">下一页</a>', "招聘信息"),
        "/jobs?p=2": page(f"<ul>{each(row, JOBS[4:])}</ul>", "招聘信息"),
    }
    return lists | {f"/job/{job['id']}": job_page(job) for job in JOBS}
