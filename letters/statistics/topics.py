"""What a letter is about, going by the nouns and verbs of its title."""

import unicodedata

lazy import rjieba

TITLE_LENGTH = 200
# jieba's tags for nouns, places, organisations, other proper names, verbs (停车 and 供暖 are topics), set phrases,
# abbreviations and Latin words. People's names are left out.
_TELLING = frozenset("n ns nt nz v vn l j eng".split())
# Words that say what kind of letter it is, or where it was sent, rather than what it is about.
_EMPTY = frozenset(
    """
    问题 咨询 建议 投诉 举报 反映 情况 相关 有关 事宜 事项 意见 请求 请问 希望 求助 疑问 申请 办理 要求 规定 政策
    部门 领导 政府 市民 居民 群众 人员 工作 方面 时间 时候 地区 北京 北京市 市政府 市长 问询 诉求 答复 回复 反馈
    建言 感谢 表扬 管理 调整 部分 方向 你好 您好 谢谢 是否 能否 能够 可以 可否 需要 应该 进行 没有 不能 无法 解决
    处理 存在 加强 增加 影响 询问 恳请 提出 使用 知道 导致 出现
    a about after an and are as at be by can complaint for from has have how in is it my no not of on or our please
    question re regarding request suggestion that the this to was we what when why will with you your
    """.split()
)


def topics_of(title: str) -> list[str]:
    tagged = rjieba.tag(unicodedata.normalize("NFKC", title[:TITLE_LENGTH]).lower())
    return [word for word, tag in tagged if tag in _TELLING and len(word) > 1 and word.isalpha() and word not in _EMPTY]
