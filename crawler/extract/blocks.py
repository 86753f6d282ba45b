"""Recognises a captcha, a sign-in page or an error notice, any of which may come with status 200."""

import re
from typing import Literal

from crawler.extract.document import Document
from crawler.extract.text import visible_text

Wall = Literal["captcha", "sign_in", "server_error"]

_TROUBLE = re.compile(
    r"(系统|服务器?|网[络站])(繁忙|异常|错误|出错|开小差了?|(正在)?(升级|维护)中)|请稍[后候][再重]试"
    r"|service (temporarily )?unavailable|internal server error|bad gateway|(please )?try again later",
    re.IGNORECASE,
)
# A headline counts only if it says this and nothing else: a job may well be about captchas.
_HEADLINES: dict[Wall, re.Pattern[str]] = {
    "captcha": re.compile(
        r"(请|需要)?(输入|填写|完成|进行|通过)?(安全|人机|访问|滑动|滑块|身份|行为)*(验证|校验|检[查测])码?(中心|页面?|拦截)?"
        r"(后?[以再]?继续(访问)?)?|您?的?(访问|请求|操作)(过于|太)?(频繁|受限|异常|被拒绝|被拦截)|(禁止|拒绝)访问"
        r"|(re|h)?captcha( required| check| verification)?|just a moment|attention required|access denied"
        r"|(security|human|robot|bot) (check|verification)|are you a? ?(robot|human)"
        r"|(please )?verify (that )?you are (a )?human|too many requests",
        re.IGNORECASE,
    ),
    "sign_in": re.compile(
        r"(请先?|用户|会员|账号|帐号|需要)?登[录陆](页面?|中心|后\w{0,6}|/注册)?|统一身份认证(平台|系统)?"
        r"|(please )?(sign|log)[ -]?in( required| to continue)?",
        re.IGNORECASE,
    ),
    "server_error": _TROUBLE,
}
# These count only on a page that says little else.
_PHRASES: dict[Wall, re.Pattern[str]] = {
    "captcha": re.compile(
        r"(访问|请求|操作)(过于|太)频繁|请(输入|填写)\w{0,4}验证码|完成\w{0,4}验证|[拖滑]动\w{0,4}滑块|异常(访问|流量)"
        r"|unusual traffic|you are (a )?human|not a robot|checking your browser|complete the captcha",
        re.IGNORECASE,
    ),
    "sign_in": re.compile(
        r"请先登[录陆]|[未尚没]有?登[录陆]|登[录陆]后(才|方)?[能可]"
        r"|(sign|log) ?in (is )?required|must be (logged|signed) in",
        re.IGNORECASE,
    ),
    "server_error": _TROUBLE,
}
_WIDGETS: dict[Wall, str] = {
    "captcha": "//@*[name() = 'class' or name() = 'id' or name() = 'name' or name() = 'src']"
    "[contains(., 'captcha') or contains(., 'geetest') or contains(., 'cf-turnstile')][not(parent::script)]",
    "sign_in": "//input[@type = 'password' or @type = 'PASSWORD']",
}
_SEPARATORS = re.compile(r"\s[-–—]\s|[|_｜，,：:!！?？。…]|\.{2,}|(?<![ -~])[-–—]|[-–—](?![ -~])")
SHORT_PAGE = 400


def wall_on(document: Document, *, redirected: bool) -> Wall | None:
    """Ask only of a page that gave little or nothing of what was expected: many a sound page has a sign-in box."""
    if document.format != "html":
        return _first(_PHRASES, str(document.root)) if len(document.text) < SHORT_PAGE * 3 else None
    headlines = [visible_text(element) for element in document.root.xpath("//title | //h1")[:4]]
    parts = [part.strip(" .") for headline in headlines for part in _SEPARATORS.split(headline[:200])]
    for wall, pattern in _HEADLINES.items():
        if any(map(pattern.fullmatch, parts)):
            return wall
    text = visible_text(document.root)
    if len(text) < SHORT_PAGE or redirected:
        # A sign-in form often has a captcha of its own, and is still mended by signing in.
        for wall in ("sign_in", "captcha"):
            if document.root.xpath(_WIDGETS[wall]):
                return wall
    return _first(_PHRASES, text) if len(text) < SHORT_PAGE else None


def _first(patterns: dict[Wall, re.Pattern[str]], text: str) -> Wall | None:
    return next((wall for wall, pattern in patterns.items() if pattern.search(text)), None)
