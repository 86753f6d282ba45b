"""Finds the city in a place written in Latin letters, by ruling out what is not one."""

import re
from functools import cache
from importlib.resources import files

_STATES = (
    "alabama|alaska|arizona|arkansas|california|colorado|connecticut|delaware|florida|georgia|hawaii|idaho|illinois|"
    "indiana|iowa|kansas|kentucky|louisiana|maine|maryland|massachusetts|michigan|minnesota|mississippi|missouri|"
    "montana|nebraska|nevada|new hampshire|new jersey|new mexico|north carolina|north dakota|ohio|oklahoma|oregon|"
    "pennsylvania|rhode island|south carolina|south dakota|tennessee|texas|utah|vermont|virginia|washington|"
    "west virginia|wisconsin|wyoming|district of columbia|ontario|quebec|british columbia|alberta|manitoba|"
    "saskatchewan|nova scotia|new south wales|queensland|western australia|south australia|bavaria|karnataka|"
    "maharashtra|guangdong|jiangsu|zhejiang|sichuan|shandong|fujian|hubei|hunan|henan|hebei|anhui|shaanxi|liaoning"
)
_REGIONS = (
    "united kingdom|great britain|england|scotland|wales|northern ireland|united states of america|the netherlands|"
    "south korea|korea|czechia|deutschland|mainland china|europe|european union|asia|asia pacific|africa|americas?|"
    "north america|south america|latin america|middle east|emea|apac|latam|midlands|(?:east|west) (?:midlands|coast)|"
    "(?:north|south)(?: ?(?:east|west))?(?: england)?|.* (?:state|county|province|region|only)"
)
_NOT_A_CITY = re.compile(
    rf"{_STATES}|{_REGIONS}|.*\b(?:remote|anywhere|worldwide|global|nationwide|hybrid|on-?site|home|locations?|various"
    r"|multiple|flexible|distributed|unknown|unavailable|other|nan|null|none|tbd|time ?zones?)\b.*",
    re.IGNORECASE,
)
_ASIDE = re.compile(r"\([^)]*\)?|\+ ?\d+ .*|^(?:location:|(?:hybrid|remote|temporarily|work| )+ in )", re.IGNORECASE)
_SEPARATOR = re.compile(r"[,;•·|/]| [-–] | or |(?<=^[A-Z]{2})-|(?<=-[A-Z]{2})-")
_TRIMMINGS = re.compile(r"^(?:Greater|City of) |(?: Bay| Metro(?:politan)?)? Area$|(?: [A-Z]{2})?(?: \d[\d-]+)?$")
_NAME = re.compile(r"[^\W\d_]{2}(?:[^\W\d_]|['. -]){1,30}|[A-Z]'\w{1,30}")
_CODE = re.compile(r"[A-Z]{2,3}|[A-Z]\.[A-Z]\.?")
_CHINESE_CITIES = {
    "beijing": "北京", "shanghai": "上海", "shenzhen": "深圳", "guangzhou": "广州", "hangzhou": "杭州",
    "chengdu": "成都", "nanjing": "南京", "wuhan": "武汉", "xi'an": "西安", "xian": "西安", "suzhou": "苏州",
    "tianjin": "天津", "fuzhou": "福州", "kunming": "昆明", "harbin": "哈尔滨", "changchun": "长春",
    "chongqing": "重庆", "dalian": "大连", "qingdao": "青岛", "xiamen": "厦门", "hefei": "合肥", "changsha": "长沙",
    "wuxi": "无锡", "ningbo": "宁波", "dongguan": "东莞", "foshan": "佛山", "zhuhai": "珠海", "shenyang": "沈阳",
    "jinan": "济南", "zhengzhou": "郑州", "hong kong": "香港", "macau": "澳门", "taipei": "台北", "hsinchu": "新竹",
}  # fmt: skip


def read_latin_city(text: str) -> str | None:
    parts = [part.strip() for part in _SEPARATOR.split(_ASIDE.sub("", text))]
    for part, following in zip(parts, [*parts[1:], ""], strict=True):
        name = _TRIMMINGS.sub("", part)
        if chinese := _CHINESE_CITIES.get(name.lower()):
            return chinese
        if not _NAME.fullmatch(name) or _CODE.fullmatch(name) or name.count(" ") > 3 or not name[0].isupper():
            continue
        # A state's code after it makes a town of any name: Washington, DC and Lebanon, NH.
        in_state = re.match(r"(?!US|UK|GB)[A-Z]\.?[A-Z]\b", following) and "remote" not in name.lower()
        if in_state or not (_NOT_A_CITY.fullmatch(name) or name.lower() in _countries()):
            return name
    return None


@cache
def _countries() -> frozenset[str]:
    table = files("tzdata").joinpath("zoneinfo/iso3166.tab").read_text("utf-8")
    names = (line.partition("\t")[2] for line in table.splitlines() if not line.startswith("#"))
    return frozenset(name.partition(" (")[0].replace("&", "and").lower() for name in names)
