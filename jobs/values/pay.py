"""Reads pay: a label, an amount or a range, and then a period and whatever else the employer adds."""

import re
from typing import NamedTuple

from records.cells import reader

_WORKING_DAYS = 21.75
_PER_MONTH = {"hour": _WORKING_DAYS * 8, "day": _WORKING_DAYS, "week": _WORKING_DAYS / 5, "month": 1, "year": 1 / 12}
_UNITS = {"k": 1e3, "千": 1e3, "w": 1e4, "万": 1e4, "萬": 1e4, "m": 1e6, "百万": 1e6}
_CODES = "CNY USD GBP EUR HKD TWD SGD CAD AUD NZD JPY KRW INR CHF SEK NOK DKK PLN CZK BRL MXN ZAR AED MYR THB PHP ILS"
_CURRENCIES = {code.lower(): code for code in _CODES.split()} | {
    "us$": "USD", "hk$": "HKD", "nt$": "TWD", "s$": "SGD", "ca$": "CAD", "c$": "CAD", "au$": "AUD", "a$": "AUD",
    "nz$": "NZD", "r$": "BRL", "$": "USD", "£": "GBP", "€": "EUR", "₹": "INR", "₩": "KRW", "¥": "CNY", "rmb": "CNY",
    "人民币": "CNY", "美元": "USD", "美金": "USD", "英镑": "GBP", "欧元": "EUR", "港元": "HKD", "港币": "HKD",
    "日元": "JPY", "円": "JPY", "新台币": "TWD", "新币": "SGD", "澳元": "AUD", "加元": "CAD", "元": "CNY", "块": "CNY",
}  # fmt: skip
_QUOTED_YEARLY = {"USD", "GBP", "CAD", "AUD", "NZD"}
_PERIOD_WORDS = {
    "hour": ("小时|时", "hour|hr|h", "hourly|p/?h"),
    "day": ("天|日", "day|d", "daily|day rate|p/?d"),
    "week": ("周|星期", "week|wk", "weekly|p/?w"),
    "month": ("月", "month|mo|mth", "monthly|pcm|p/?m"),
    "year": ("年", "year|yr|annum", r"yearly|annual(?:ly)?|p[./]?a"),
}
_PERIOD = re.compile(
    "|".join(
        rf"(?P<{period}>(?:/ ?|每|一|(?<=元))(?:{chinese})|(?:{chinese})(?:薪|工资|收入)"
        rf"|(?:/ ?|(?<![a-z])(?:per|an?) )(?:{noun})(?![a-z])|(?<![a-z])(?:{adverb})(?![a-z])\.?)"
        for period, (chinese, noun, adverb) in _PERIOD_WORDS.items()
    )
)
_CURRENCY = re.compile(
    "|".join(rf"(?<![a-z]){re.escape(name)}(?![a-z])" if name[0].isascii() else name for name in _CURRENCIES)
)
_MONTHS = re.compile(r"[·•,/*x× ]*(?<![\d.-])(1[2-9]|2\d|3[0-6]) ?薪| ?[*x×] ?(1[2-9]|2[0-4])(?:个月)?(?![\d.])")
_NUMBER = r"\d{1,3}(?:[,. ]\d{3})+(?:\.\d+|,\d\d)?(?!\d)|\d+(?:\.\d+|,\d\d?(?!\d))?"
_AMOUNT = rf"({_NUMBER}) ?(?:(百万|[千万萬]|[kwm](?![a-z]))((?<=万)\d(?![\d.])千?)?)?"
_LABEL = (
    r"薪[资酬水金]?|工资|待遇|收入|范围|综合|税[前后]|无责任?|底|基本|实习|补贴|职位|岗位|约|平均|salary|pay|compensation|base|range"
    r"|employer|provided|estimated?|est|rate|circa|about|between|ote|gross|of|is|[:~(),.]"
)
_PAY = re.compile(
    rf"(?:{_LABEL}| )*+(?:(?P<floor>from|starting (?:at|from)|at least|min(?:imum)?|over|最低|至少|不低于|[>≥]=?)"
    r"|(?P<ceiling>up ?to|max(?:imum)?|under|最高|不超过|低于|[<≤]=?))?[ :]*"
    rf"{_AMOUNT}(?: *(?:[-–—~〜至到]+|to|and) *{_AMOUNT})? *"
    r"(?:(?P<above>[及或]?以上|起|\+(?= *$)|and (?:up|above)|or more)|(?P<below>[及或]?以[下内]|or less))?"
    r"(?:左右|之间|不等|税[前后]|底薪)?(?P<tail>.*)"
)
# A number that runs on into a word, or into another number, is of something else: 50-150人, 2024-03-05.
_RUNS_ON = re.compile(r"[\w%]|[-–./:] ?\d")
_COUNTS = re.compile(r"(?:人|years?|employees|people|views|reviews)")


class Pay(NamedTuple):
    currency: str
    period: str
    min: float | None
    max: float | None
    months: int | None = None

    @property
    def monthly(self) -> float:
        """The middle of the range, brought to a month. A yearly figure already holds its extra months."""
        ends = [end for end in (self.min, self.max) if end is not None]
        extra = self.months / 12 if self.months and self.period != "year" else 1
        return round(sum(ends) / len(ends) * _PER_MONTH[self.period] * extra, 2)


@reader
def read_pay(text: str) -> Pay | None:
    text = text.lower()
    months = _MONTHS.search(text)
    text = _MONTHS.sub(" ", text)
    # With the period and the currency out of the way, wherever they stood, one pattern fits every order of words.
    without_period = _PERIOD.sub(" ", text)
    match = _PAY.fullmatch(_CURRENCY.sub(" ", without_period))
    if not match or _COUNTS.match(tail := match["tail"]):
        return None
    if _RUNS_ON.match(tail) and not (match.string[: match.start("tail")].endswith(" ") and not tail[0].isdigit()):
        return None
    # What follows a second figure belongs to that figure: 8-12k, 餐补20元/天.
    if other := re.search(r"\d.*", tail):
        digits = sum(map(str.isdecimal, other[0]))
        text = text[: [digit.start() for digit in re.finditer(r"\d", text)][-digits]]
    period, named = _PERIOD.search(text), [_CURRENCIES[name] for name in _CURRENCY.findall(text)]
    # In `$90,000 CAD` the code says which dollar.
    currency = next((code for code in named if code != "USD"), "USD") if named else "CNY"
    low_text, low_unit, low_extra, high_text, high_unit, high_extra = match.groups()[2:8]
    low = _amount(low_text, low_unit, low_extra)
    high = (
        _amount(high_text, high_unit or (low_unit if _number(high_text) < 1000 else None), high_extra)
        if high_text
        else low
    )
    if high_unit and not low_unit and (low < 500 or low * _UNITS[high_unit] <= high):
        low, low_unit = _amount(low_text, high_unit, None), high_unit
    marked = period or named or low_unit or high_unit
    if (
        not 0 < high < 1e9
        or low > high
        or not (marked or ((low or high) >= 500 and high < 2e6 and not tail[:1].isalpha()))
    ):
        return None
    if period:
        per = str(period.lastgroup)
    elif months:
        per = "month"
    elif currency in _QUOTED_YEARLY:
        if high < 1000:
            return None
        per = "year"
    else:
        in_wan = _UNITS.get(low_unit, 0) >= 1e4
        per = "year" if (in_wan and high >= 1e5) or (currency in ("EUR", "CHF") and high >= 2e4) else "month"
    open_above = not high_text and (match["floor"] or match["above"])
    open_below = not high_text and not open_above and (match["ceiling"] or match["below"])
    count = int(months[1] or months[2]) if months else None
    return Pay(currency, per, None if open_below else low, None if open_above else high, count)


def _amount(number: str, unit: str | None, thousands: str | None) -> float:
    return round(_number(number) * _UNITS.get(unit or "", 1) + (1000 * int(thousands[0]) if thousands else 0), 2)


def _number(text: str) -> float:
    """A comma, dot or space before exactly three digits groups thousands, but for 0.125."""
    if not text.startswith("0"):
        text = re.sub(r"[,. ](?=\d{3}(?!\d))", "", text)
    whole, _, fraction = text.replace(" ", "").replace(",", ".").partition(".")
    return float(f"{whole}.{fraction.replace('.', '')}")
