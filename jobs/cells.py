"""What the cells of a table of jobs look like, and how several of them make one field."""

import re
from collections.abc import Mapping
from functools import lru_cache

from jobs.values.education import read_education
from jobs.values.experience import read_experience
from jobs.values.pay import read_pay
from jobs.values.place import read_place
from records.kinds import Raw
from records.tables.layout import is_date, is_prose

_ROLE = re.compile(
    r"师|[专职文人店务销理术序作究导验货送]员|经理|主管|总监|助理|顾问|专家|实习|开发|研发|运营|销售|客服|会计|出纳|前台|司机|学徒|普工"
    r"|技工|管培|代表|负责人|主任|店长|秘书|主播|编辑|策划|测试|运维|架构|分析|岗|招聘|内推|\b(?:engineer|developer|manager"
    r"|analyst|scientist|designer|director|specialist|assistant|intern|consultant|officer|architect|lead|administrator"
    r"|coordinator|technician|nurse|representative|accountant|associate|programmer|teacher|driver|executive|hiring)",
    re.IGNORECASE,
)
_FIRM = re.compile(
    r"(?<=..)(?<!民营|上市|创业|外资|合资)(?:公司|集团|科技|银行|研究[院所]|事务所|医院|大学|学院|股份|网络|咨询|软件|传媒|证券|厂)(?:[(（].*)?$"
    r"|\b(?:inc|llc|ltd|limited|corp|corporation|gmbh|plc|group|technologies|labs|university|bank|co)\b\.?$",
    re.IGNORECASE,
)
_DISTRICT = re.compile(r"[\u4e00-\u9fff]{1,3}(?:新区|区|县)")
_PIECES = re.compile(r"[|｜/,，;；\n\xa0]|\s{2,}|(?<![\x00-\x7f]) | (?![\x00-\x7f])")
_NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?")
_NEGOTIABLE = re.compile(
    r"面[议議谈]|[可另商]议|待定|保密|不限|negotiable|competitive|(?:un|not )(?:disclosed|specified)"
    r"|\b(?:doe|tb[acd])\b|depend\w+ (?:up)?on",
    re.IGNORECASE,
)
_BARE = re.compile(r"[\d,.]+(?: ?[-~–至] ?[\d,.]+)?")
_UNIT = re.compile(r"[千万]|(?<![a-z])[kw](?![a-z])", re.IGNORECASE)
_PERIODS = {
    "小时": "hour|时薪|小时", "天": "daily|day|日薪|天", "周": "week|周", "年": "year|annual|年", "月": "month|月",
}  # fmt: skip


def is_title(cell: str) -> bool:
    listed = len(re.findall("[,，|\n]", cell)) > 2
    return len(cell) <= 80 and bool(_ROLE.search(cell)) and not listed and not is_prose(cell) and not is_company(cell)


def is_company(cell: str) -> bool:
    return len(cell) <= 60 and bool(_FIRM.search(cell.partition("\n")[0]))


def is_pay(cell: str) -> bool:
    """A number alone could be an id or a count."""
    return len(cell) <= 80 and not _NUMBER.fullmatch(cell) and bool(read_pay(cell) or "面议" in cell)


def is_negotiable(cell: str) -> bool:
    """With a figure beside the word, there was something to read."""
    return len(cell) <= 80 and bool(_NEGOTIABLE.search(cell)) and not _NUMBER.search(cell)


def is_place(cell: str) -> bool:
    if len(cell) > 80 or is_company(cell) or is_district(cell) or is_mixed(cell) or is_title(cell):
        return False
    # Any capitalised word may be a town, so a Latin one needs its state or country beside it.
    return bool((place := read_place(cell)) and place.city and (not place.city.isascii() or ", " in cell))


def is_district(cell: str) -> bool:
    return bool(_DISTRICT.fullmatch(cell))


def is_education(cell: str) -> bool:
    """A bare 不限 could be of age or language."""
    return len(cell) <= 30 and cell != "不限" and bool(read_education(cell)) and not is_mixed(cell)


def is_experience(cell: str) -> bool:
    return len(cell) <= 30 and cell != "不限" and bool(read_experience(cell)) and not is_mixed(cell)


def is_mixed(cell: str) -> bool:
    return len(cell) <= 150 and len(_unmix(cell)) > 1


def is_tags(cell: str) -> bool:
    pieces = list(filter(None, re.split(r"[,;|\n]" if cell.isascii() else r"[,，、;；|\s]+", cell)))
    return len(pieces) > 1 and len(cell) / len(pieces) < 16 and "。" not in cell


def is_description(cell: str) -> bool:
    if cell.startswith(("{", "[{")):
        return False
    is_long = len(cell) >= 60 and (cell.count(" ") > 8 if cell.isascii() else not is_tags(cell))
    return is_long or is_prose(cell)


def assemble(raw: Raw, headers: Mapping[str, str]) -> None:
    if "mixed" in raw:
        for name, text in _unmix(str(raw["mixed"])[:300]).items():
            raw.setdefault(name, text)
    if "\n" in (company := str(raw.get("company", ""))):
        # Glassdoor puts its rating under the name.
        raw["company"] = re.sub(r"\n[1-5]\.\d$", "", company)
    if salary := _salary(raw, headers):
        raw["salary"] = salary
    if (district := str(raw.get("district", ""))) not in (location := str(raw.get("location", ""))):
        raw["location"] = f"{location}-{district}".strip("-")
    if "experience_min" in raw or "experience_max" in raw:
        low, high = (str(raw.get(name, "")).removesuffix(".0") for name in ("experience_min", "experience_max"))
        raw.setdefault("experience", f"{low or 0}-{high}年" if high else f"{low}年以上")
    if (more := str(raw.get("requirements", ""))) not in (description := str(raw.get("description", ""))):
        raw["description"] = more if description in more else f"{description}\n{more}"


@lru_cache(4096)
def _unmix(cell: str) -> dict[str, str]:
    """The fields within a cell such as `上海-浦东新区 | 3-4年经验 | 本科 | 招2人 | 04-16发布`."""
    pieces = [piece.strip() for piece in _PIECES.split(re.sub(r"/(?=[月年天时])", "每", cell)) if piece.strip()]
    found: dict[str, str] = {}
    for piece in pieces if len(pieces) > 1 else ():
        if len(piece) > 20:
            continue
        if read_pay(piece) and not _NUMBER.fullmatch(piece):
            found.setdefault("salary", piece.replace("每", "/"))
        elif piece != "不限" and (read_experience(piece) or read_education(piece)):
            found.setdefault("experience" if read_experience(piece) else "education", piece)
        elif is_date(piece):
            found.setdefault("published_at", piece)
        elif not piece.isascii() and not _ROLE.search(piece) and (place := read_place(piece)) and place.city:
            found.setdefault("location", piece)
    return found


def _salary(raw: Raw, headers: Mapping[str, str]) -> str:
    """Bare numbers get their unit and period from the header, such as 最低年薪(万), or from columns of their own."""
    text = str(raw.get("salary", ""))
    if text and not _BARE.fullmatch(text):
        return text
    low, high = _amount(str(raw.get("salary_min", ""))), _amount(str(raw.get("salary_max", "")))
    if low or high:
        header = headers["salary_min" if low else "salary_max"]
        text = f"{low}-{high}" if low and high else low or high
    elif text:
        header = headers["salary"]
    else:
        return ""
    words = re.sub("(?<=[a-z])(?=[A-Z])", " ", header) + " " + str(raw.get("salary_period", ""))
    unit = found[0] if _BARE.fullmatch(text) and (found := _UNIT.search(words)) else ""
    period = next((f"/{name}" for name, pattern in _PERIODS.items() if re.search(pattern, words, re.IGNORECASE)), "")
    open_end = "" if bool(low) == bool(high) else "以上" if low else "以下"
    currency = raw.get("salary_currency") or "".join(re.findall(r"[$£€]|USD|GBP|EUR|美元", header.upper())[:1])
    months = _NUMBER.match(str(raw.get("salary_months", "")))
    tail = f"·{months[0].removesuffix('.0')}薪" if months else ""
    return f"{currency} {text}{unit}{open_end}{'' if '/' in text else period}{tail}".strip()


def _amount(text: str) -> str:
    """Spreadsheets write 1.5E+04, pandas 15000.0, and many a script 0 for unknown."""
    if re.fullmatch(r"\d(?:\.\d+)?[eE]\+?0?\d|\d+\.0{1,2}", text):
        text = f"{float(text):.12g}"
    return "" if text == "0" else text
