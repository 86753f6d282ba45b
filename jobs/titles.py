"""Reduces a job's title and its company's name to what tells them from others. Only known noise is dropped."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from jobs.values.gazetteer import ALSO_WORDS, gazetteer, longest_prefix
from records.cells import CACHE_SIZE
from records.folding.rules import plain

_FORUM = (
    r"^(?:\W*(?:re|fwd?|回复|转发|转载|转贴|zz)\W)+"
    r"|[\[【(](?:转载?|转发|转贴|代发|置顶|社招|全职|zz)[\]】)]|内推码?|可内推"
)
_URGENCY = (
    r"(?:高薪|紧急|长期|大量|企业|集团|公司)?(?:急聘|急招|诚聘|诚招|直招|直聘|热招|聘请|招募|急需)"
    r"|^\W*招聘(?![专经主助总顾实负])|[\[【(]急[\]】)]"
    r"|\b(?:urgent(?:ly)?(?: hiring| needed)?|(?:now |we.re )hiring|immediate start|apply now)\b"
    r"|^\W*hiring\b(?! manager)|\((?:[mfwdx]/){1,2}[mfwdx]\)|[\[(](?:new|hot|hiring|repost)[\])]"
)
_CODES = (
    r"(?:职位|岗位)?(?:编号|编码|代码) ?: ?[a-z\d_-]+|\b(?:job|req|ref)\W{0,2}(?:id|no|code)?\W{0,2}[a-z]*\d[\w-]*"
    r"|(?<![a-z\d])(?!iso|iatf|ts\d|gb\d|stm|as400|ios|[a-z]365)(?:[a-z]{1,3}-?\d{4,}|\d{5,}(?![\d届]))(?![a-z\d])"
)
_AMOUNT = r"\d[\d.,]*"
_PAY = (
    rf"(?:无责任?|综合|平均)?(?:[底月年日时起]薪|薪[资酬]|工资|月入|税[前后])+[: ]?{_AMOUNT}[kw千万]?"
    rf"(?:[-~至到]{_AMOUNT}[kw千万]?)?元?(?:起步?|以上)?"
    rf"|(?<![a-z\d])(?:{_AMOUNT}[kw千万]?[-~至到])?{_AMOUNT}(?:[kw](?![a-z])|[千万]元?|元|薪)(?:/[月年天])?(?:起步?|以上)?"
    rf"|(?:up to )?[$£€]{_AMOUNT}k?(?: ?- ?[$£€]?{_AMOUNT}k?)?|(?<!\d)(?:\d{{2,3}}00[-~])?\d{{2,3}}00(?![\d届a-z])"
)
_PERKS = (
    r"[五六七]险(?:[一二两]金)?|(?:周末)?双休|做五休二|朝[九9八8]晚[五六56]|早[九9八8]晚[五六56]"
    r"|(?:不|无需?)加班|[包管](?:食宿|吃住|[三3]餐|吃|住宿?)"
    r"|(?:提供)?(?:住宿|食宿)|[餐房饭车]补|年[底终]双薪|年终奖?金?|绩效奖金?"
    r"|高?提成|奖金|(?:无责任?|高)?底薪|高薪|带薪(?:培训|年假|休假)"
    r"|福利(?:好|齐全|完善|优厚|丰厚|多)|待遇(?:好|优厚?|丰厚|从优)"
    r"|弹性(?:工作制?|上班)|(?:法定)?节假日|薪资面议|(?<=[+、/ ])社保(?!\w)"
)
# Perks are too many to list, but a phrase of its own that speaks of one, and names no role, is one.
_PERK_PHRASE = re.compile(
    r"(?<!\w)(?=[\u4e00-\u9fff\d]*(?:补[贴助]|津贴|福利|免费|就近|班车|面试|入职|到岗|晋升|环境|分红|期权|下午茶|地铁|年假|奖|待遇|氛围))"
    r"(?!\w*(?:[员师工官]|经理|主管|总监|助理|顾问|司机|销售|运营|实习|级|资深|薪酬))[\u4e00-\u9fff\d]{2,12}(?!\w)"
)
_CODE = re.compile(_CODES)
_NOISE = re.compile("|".join((_FORUM, _URGENCY, _CODES, _PAY, _PERKS)))
# Every code and every pay holds one of these. Most titles have neither, and take half the time without those patterns.
_FIGURE = re.compile(r"[\d:]")
_WORDED_NOISE = re.compile("|".join((_FORUM, _URGENCY, _PERKS)))
# Words that any title may have or lack. 开发 is one only after a technology: a 测试开发 is not a 测试.
_GENERIC = re.compile(
    r"(?<=[a-z+#]) ?(?:后[端台]|软件)?开发|(?<=[前后]端)开发|软件(?=工程师|测试)|技术(?=开发)|web ?(?=前端)|(?<=开发)员"
    r"|工程师|(?<=实习)生|(?<=分析|设计|架构)师|招聘(?![专经主助总顾实负])|招(?![聘商标生投采])|岗位?|职位|人员|方向|[的及和与或]"
    r"|(?:无需?|不限)经验|经验不限|[零0]基础|可?接[受收]应届生?|非销售|学历|若干名?|\d+[名人]"
    r"|\b(?:and|of|the|for|an?|job|role|position)\b"
)
_SYNONYMS = {"研发": "开发", "sr": "senior", "jr": "junior", "internship": "intern", "校园招聘": "校招"}
_SYNONYM = re.compile("|".join(rf"\b{word}\b" if word.isascii() else word for word in _SYNONYMS))
# A Chinese character, or a word with the signs that tell C from C++ and C#.
_TOKEN = re.compile(r"[\u3400-\u9fff]|c\+\+|[cf]#|[^\W\d_\u3400-\u9fff]+|\d+")

_BRACKETS = re.compile(r"\(([^()]*)\)")
_LEGAL_FORM = re.compile(
    r"(?:股份)?有限(?:责任)?公司.*|(?:股份|集团|控股|[总分]?公司)+$"
    r"|(?:[ ,.&]+(?:inc|incorporated|llc|llp|lp|ltd|limited|plc|corp|corporation|co|company|gmbh|ag|group))+\.?$|^the "
)
_UNNAMED = re.compile(r"某.*|.*某.*公司|保密|匿名.*|不详|未知|无|confidential.*|undisclosed|n/?a|-*")


class Title(NamedTuple):
    # The words in order, without urgency, codes, pay, perks or the job's own city.
    words: str
    # The set of those words, without generic ones. Levels are kept.
    role: str
    # The digits of its job code, if it has one.
    code: str


class Company(NamedTuple):
    # The place that the name is registered under, which short forms leave out.
    place: str
    # Each word ends in a space, so that a prefix of this is a prefix of whole words.
    words: str


def reduce_title(title: str, city: str | None) -> Title:
    # Few titles name their city, and the others give the same answer in every city.
    text, city = plain(title), (city or "").lower()
    return _reduce(text, city if city in text else "")


@lru_cache(CACHE_SIZE)
def _reduce(text: str, city: str) -> Title:
    has_figure = _FIGURE.search(text)
    reduced = _PERK_PHRASE.sub(" ", (_NOISE if has_figure else _WORDED_NOISE).sub(" ", text))
    if city:
        reduced = re.sub(rf"(?:base ?|工作地点?:?)?{re.escape(city)}(?:市|地区|区域)?", " ", reduced)
    reduced = _SYNONYM.sub(lambda word: _SYNONYMS[word[0]], reduced)
    words = _TOKEN.findall(reduced) or _TOKEN.findall(text) or [text]
    role = sorted(set(_TOKEN.findall(_GENERIC.sub(" ", reduced)) or words))
    code = has_figure and _CODE.search(text)
    return Title(" ".join(words), " ".join(role), "".join(filter(str.isdigit, code[0])) if code else "")


@lru_cache(CACHE_SIZE)
def reduce_company(name: str) -> Company | None:
    text = plain(name).strip()
    if _UNNAMED.fullmatch(text):
        return None
    place = "" if text.isascii() else longest_prefix(text[: min(len(text) - 2, 8)], _places())
    text = text[len(place) :]
    words = _TOKEN.findall(_LEGAL_FORM.sub("", _BRACKETS.sub("", text).strip())) or _TOKEN.findall(text)
    return Company(place[:2], " ".join(words) + " ") if words else None


@cache
def _places() -> frozenset[str]:
    """Counties count only with their suffix: many are named by common words, with which a firm's name may begin."""
    names = gazetteer()
    districts = {name for within in names.districts.values() for name in within}
    towns = {name.removesuffix("市") for name in districts}
    return frozenset({*names.provinces, *names.cities, *districts, *towns, "中国"} - ALSO_WORDS)
