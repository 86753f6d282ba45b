"""The columns of a letter, in the export and in other tools' tables."""

import re

from django.utils.translation import gettext_lazy as _

from records.tables.layout import MOST, WHEN, Layout, Target, is_date, is_headline

_LETTER = "(?:信件|来信|留言|问题|诉求|咨询|letter|mail|message|question)"
_REPLY = "(?:官方)?(?:答复|回复|回信|回答|办理|处理|reply|replied|answer|answered|response)"
_ANSWERING = "[答回]复|回[信答]|办理|repl|answer|respon"


def _is_reply(cell: str) -> bool:
    return len(cell) > 15 and bool(re.search("收悉|[答回]复如下|感谢您|您(?:所?反映|的来信|咨询|提出)", cell))


TARGETS = (
    Target(
        "title",
        _("title"),
        names=f"{_LETTER}?(?:标题|主题|题目|title|subject)",
        hints="标题|主题|title|subject",
        never=f"{_ANSWERING}|单位|部门|内容|content",
        fits=is_headline,
        telling=MOST,
    ),
    Target(
        "category",
        _("type"),
        names=f"{_LETTER}?(?:类型|类别|分类|type|category)",
        fits=lambda cell: re.fullmatch("咨询|建议|建言|投诉|举报|求助|表扬|感谢", cell),
        telling=MOST,
    ),
    Target(
        "sender",
        _("sender"),
        names="(?:来信|写信|发信|寄信|留言|提问|咨询)[人者]|网友|姓名|昵称|用户名?|作者|(?:sender|author|user|writer)(?:name)?|from",
        fits=lambda cell: len(cell) < 20 and re.search(r"匿名|\*|先生$|女士$|网友", cell),
        telling=MOST,
    ),
    Target(
        "question",
        _("question"),
        names=f"{_LETTER}?(?:内容|正文|详情|content|body|text)|问题|诉求|留言|message",
        hints="内容|问题|content|question|text",
        never=_ANSWERING,
        fits=lambda cell: len(cell) > 30 and not _is_reply(cell),
        telling=MOST,
    ),
    Target(
        "agency",
        _("agency"),
        names=f"(?:{_REPLY}|受理|承办)?(?:单位|部门|机构|agency|department|dept|org|organization|unit)|{_REPLY}[人者]",
        fits=lambda cell: len(cell) < 30 and re.search("(?:局|委|委员会|区|政府|公司|中心|办|办公室|厅|街道)$", cell),
        telling=MOST,
    ),
    Target(
        "replied_at",
        _("date of the reply"),
        names=f"(?:{_REPLY}|办结){WHEN}",
        hints=_ANSWERING,
        fits=is_date,
        strict=True,
        fills=("replied_at",),
    ),
    Target(
        "reply",
        _("reply"),
        names=f"{_REPLY}(?:内容|意见|结果|正文|详情|content|text|body)?",
        fits=_is_reply,
        telling=MOST,
    ),
)

LAYOUT = Layout(
    exported=("category", "sender", "question", "agency", "replied_at", "reply", "replies"),
    targets=TARGETS,
    private=True,
    nested={"replies": ("agency", "replied_at", "text")},
    tsv=("title", "sender", "published_at", "question", "agency", "replied_at", "reply"),
)
