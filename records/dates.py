"""Reads dates as people and sites write them."""

import re
from calendar import monthrange
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import lru_cache

from records.cells import CACHE_SIZE, COUNT, MAX_UNTIDY_LENGTH, read_count, tidy

_YEARS = range(1900, 2200)
_END_OF_DAY = time(23, 59, 59)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
# CST is absent: it is both China's and Chicago's, so it is left to the configured zone.
_ZONES = {
    "z": 0, "ut": 0, "utc": 0, "gmt": 0, "est": -5, "edt": -4, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7,
    "cet": 1, "cest": 2, "bst": 1, "jst": 9, "hkt": 8, "sgt": 8,
}  # fmt: skip
_NAMED_DAYS = {"大前天": -3, "前天": -2, "前日": -2, "昨天": -1, "昨日": -1, "昨晚": -1, "yesterday": -1,
               "今天": 0, "今日": 0, "today": 0, "明天": 1, "明日": 1, "tomorrow": 1}  # fmt: skip
_SECONDS = {"秒": 1, "s": 1, "分": 60, "m": 60, "小": 3600, "h": 3600, "天": 86400, "日": 86400, "d": 86400,
            "周": 604800, "星": 604800, "w": 604800}  # fmt: skip

_ISO = re.compile(r"(?:19|2[01])\d\d-\d\d-\d\d[T ]\d\d:\d\d[\d:.]{0,14}(?:Z|[+-]\d\d(?::?\d\d)?)?")
_EPOCH = re.compile(r"(?:/date\()?(1\d{9}|[23]\d{9}|9\d{8})(\d{3})?(?:\.\d+)?(?:\)/)?")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:[t ]?(\d\d)(\d\d)(\d\d)?)?")
_CLOCK = re.compile(
    r"(?:(?P<half>凌晨|早上|上午|中午|下午|晚上) ?)?(?<![\d:+])(?P<h>\d{1,2})[:时点](?P<m>\d\d)分?"
    r"(?::?(?P<s>\d\d)秒?(?:\.\d+)?)?"
    r"(?: ?(?P<ampm>[ap])\.?m\b\.?)?"
    rf"(?: ?(?P<zone>{'|'.join(_ZONES)})(?![a-z]))?"
    r"(?: ?(?P<sign>[+-])(?P<oh>0\d|1[0-4]|(?<=[a-z].)\d)(?::?(?P<om>[034][05]))?)?(?![\d:])"
)
_MONTH = r"(?<![a-z])(?P<name>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])\.?"  # noqa: E501
_DAY = r"(?<!\d)(?P<d>\d{1,2})(?:st|nd|rd|th)?(?!\d)"
_FULL = [
    re.compile(r"(?<![\da-z])(?P<y>\d{4}) ?[-/.年] ?(?P<m>\d{1,2}) ?[-/.月] ?(?P<d>\d{1,2})(?!\d)"),
    re.compile(r"(?<!\d)(?P<y>\d\d) ?年 ?(?P<m>\d{1,2}) ?月 ?(?P<d>\d{1,2})(?!\d)"),
    re.compile(rf"{_DAY}[ -]?(?:of )?{_MONTH},?[ -]*(?P<y>\d{{4}}|(?<=-)\d\d)(?!\d)"),
    re.compile(rf"{_MONTH}[ -]?{_DAY},? *(?:cst +)?(?P<y>\d{{4}})(?!\d)"),
    re.compile(r"(?<![\d./-])(?P<first>\d{1,2})(?P<by>[-/.])(?P<second>\d{1,2})(?P=by)(?P<y>\d{4})(?!\d)"),
]
_YEARLESS = [
    re.compile(r"(?<![\d年])(?P<m>\d{1,2}) ?月 ?(?P<d>\d{1,2}) ?(?:[日号]|$)"),
    re.compile(rf"{_MONTH} ?{_DAY}"),
    re.compile(rf"{_DAY} ?{_MONTH}"),
    # `3-4年` and `10-15k` are ranges, so a numeric date must stand alone or beside a word for what it dates.
    re.compile(
        r"(?:^|(?<=[ /|:于(])(?<!\d[/:]))(?P<m>\d\d?)[-/](?P<d>\d\d?) ?(?:$|[|)]|发布|更新|刷新|截止|(?:周|星期).)"
    ),
]
_SPAN = (
    rf"(?<![\d.])(?P<n>{COUNT}|半|\ban?(?= )|\bone)\+? ?(?:个多|个|多)? ?"
    r"(?P<unit>秒钟?|分钟?|小时|天|日|周|星期|月|年|s(?:ec(?:ond)?s?)?|mo(?:nth)?s?|m(?:in(?:ute)?s?)?|h(?:ou)?r?s?"
    r"|d(?:ays?)?|w(?:ee)?k?s?|y(?:ea)?r?s?)(?![a-z])"
)
_AGO = re.compile(rf"{_SPAN}(?:[之以]?前| ago)")
_AHEAD = re.compile(rf"(?P<lead>剩余?|还有|\bin)? ?{_SPAN}(?(lead)|(?:[之以]?后| left))")
_NAMED_DAY = re.compile("|".join(rf"\b{name}\b" if name.isascii() else name for name in _NAMED_DAYS))
_NOW = re.compile(r"刚刚|刚才|片刻[之]?前|几秒前|just (?:now|posted)|(?:moments?|a few seconds) ago")
# What may stand beside a bare time or a word such as 今日, which would otherwise be found in 今日头条.
_LABELS = re.compile(
    r"发[布表帖]|更新|刷新|回复|答复|截止|最[后近]|时间|日期|活跃|于|posted|published|updated|active|employer|closes|ends|at|on|\W"
)


def read_date(text: str, as_of: datetime, *, end: bool = False) -> datetime | None:
    """A date that names no zone is in that of `as_of`, and a relative one counts from it. Unreadable is None.

    A date with no year is the latest one that is not in the future. An `end` date looks the other way, and lasts
    until the end of its day.
    """
    if _ISO.fullmatch(text):
        try:
            moment = datetime.fromisoformat(text)
            return moment if moment.tzinfo else moment.replace(tzinfo=as_of.tzinfo)
        except ValueError:
            pass
    # The zone is part of the cache's key because equal instants in two zones compare as equal.
    return _read(text, as_of, as_of.tzinfo, end) if 0 < len(text) <= MAX_UNTIDY_LENGTH else None


@lru_cache(CACHE_SIZE)
def _read(text: str, as_of: datetime, zone: tzinfo | None, end: bool) -> datetime | None:
    try:
        moment = _read_moment(cell.lower(), as_of, end) if (cell := tidy(text)) else None
    except ValueError, OverflowError:
        return None
    return moment if moment and moment.year in _YEARS else None


def _read_moment(text: str, as_of: datetime, end: bool) -> datetime | None:
    if epoch := _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(int(epoch[1]), UTC).astimezone(as_of.tzinfo)
    if compact := _COMPACT.fullmatch(text):
        year, month, day_of_month, hour, minute, second = compact.groups()
        text = f"{year}-{month}-{day_of_month}" + (f" {hour}:{minute}:{second or '00'}" if hour else "")
    clock = _CLOCK.search(text)
    rest = f"{text[: clock.start()]} {text[clock.end() :]}".strip() if clock else text
    day = _read_calendar_day(rest, as_of.date(), end)
    if day is None:
        if _NOW.search(rest):
            return as_of
        if span := _AGO.search(rest):
            moment = _shift(as_of, span, -1)
        elif end and (span := _AHEAD.search(rest)):
            moment = _shift(as_of, span, 1)
        else:
            named = _NAMED_DAY.search(rest)
            offset = _NAMED_DAYS[named[0]] if named else 0
            if not (named or clock) or _LABELS.sub("", _NAMED_DAY.sub("", rest)) or (offset > 0 and not end):
                return None
            moment = as_of + timedelta(days=offset)
        if span and not clock:
            return moment
        day = moment.date()
    if clock:
        return datetime.combine(day, _read_clock(clock), _read_zone(clock) or as_of.tzinfo)
    return datetime.combine(day, _END_OF_DAY if end else time(), as_of.tzinfo)


def _read_calendar_day(text: str, today: date, end: bool) -> date | None:
    for pattern in _FULL:
        if match := pattern.search(text):
            year = int(match["y"])
            return date(year + 2000 if year < 100 else year, *_month_and_day(match))
    for pattern in _YEARLESS:
        if match := pattern.search(text):
            month, day = _month_and_day(match)
            # A deadline a few weeks back has passed; it is not next year's.
            edge = today - timedelta(days=90) if end else today
            # Eight years always hold a 29 February.
            for year in range(edge.year, edge.year + 9) if end else range(edge.year, edge.year - 9, -1):
                if day <= monthrange(year, month)[1]:
                    found = date(year, month, day)
                    if found >= edge if end else found <= edge:
                        return found
            raise ValueError(text)
    return None


def _month_and_day(match: re.Match[str]) -> tuple[int, int]:
    parts = match.groupdict()
    if "name" in parts:
        return _MONTHS.index(parts["name"][:3]) + 1, int(parts["d"])
    if "m" in parts:
        return int(parts["m"]), int(parts["d"])
    first, second = int(parts["first"]), int(parts["second"])
    if first > 12 or parts["by"] == ".":
        return second, first
    if second > 12 or first == second:
        return first, second
    raise ValueError("03/04/2024 is in March or in April, depending on who wrote it")


def _read_clock(clock: re.Match[str]) -> time:
    hour = int(clock["h"])
    if hour == 24 and clock["m"] == "00":
        return _END_OF_DAY
    if clock["ampm"] == "p" or clock["half"] in ("下午", "晚上") or (clock["half"] == "中午" and hour < 3):
        hour = hour % 12 + 12
    elif clock["ampm"] == "a" or clock["half"] == "凌晨":
        hour %= 12
    return time(hour, int(clock["m"]), int(clock["s"] or 0))


def _read_zone(clock: re.Match[str]) -> tzinfo | None:
    if clock["sign"]:
        offset = timedelta(hours=int(clock["oh"]), minutes=int(clock["om"] or 0))
        return timezone(offset if clock["sign"] == "+" else -offset)
    return timezone(timedelta(hours=_ZONES[clock["zone"]])) if clock["zone"] else None


def _shift(start: datetime, span: re.Match[str], direction: int) -> datetime:
    number, unit = span["n"], span["unit"]
    count = direction * (0.5 if number == "半" else 1 if number in ("a", "an", "one") else read_count(number))
    months = count if unit.startswith(("月", "mo")) else 12 * count if unit[0] in "年y" else None
    if months is None:
        return start + timedelta(seconds=count * _SECONDS[unit[0]])
    if months != int(months):
        return start + timedelta(days=30 * months)
    year, month = divmod(start.year * 12 + start.month - 1 + int(months), 12)
    return start.replace(year=year, month=month + 1, day=min(start.day, monthrange(year, month + 1)[1]))
