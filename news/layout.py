"""The columns of an article, in the export and in other tools' tables."""

from django.utils.translation import gettext_lazy as _

from records.tables.layout import MOST, Layout, Target, is_headline, is_prose

_ARTICLE = "(?:新闻|文章|资讯|news|article|post)?"

LAYOUT = Layout(
    exported=("body",),
    targets=(
        Target(
            "title",
            _("title"),
            names=f"{_ARTICLE}(?:标题|题目|title|headline)",
            hints="标题|名称|title|head|name",
            never="来源|作者|栏目|摘要|source|author|summary",
            fits=is_headline,
            telling=MOST,
        ),
        Target(
            "body",
            _("body"),
            names=f"{_ARTICLE}(?:正文|内容|全文|正文内容|body|content|text|fulltext)",
            hints="正文|内容|详情|body|content|text",
            fits=is_prose,
            telling=MOST,
        ),
    ),
)
