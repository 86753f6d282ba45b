"""Reads a city and a district from a place or an address."""

import re
from typing import NamedTuple

from jobs.values.abroad import read_latin_city
from jobs.values.gazetteer import ALSO_WORDS, gazetteer, longest_prefix
from records.cells import reader

_CHINESE = re.compile(r"[\u4e00-\u9fff]")
_LEAD = re.compile(r"(?:(?:工作|上班|办公|公司)?(?:地[点址区]|城市)\W+|base\W*|中国(?:大陆)?|\W)*", re.IGNORECASE)
_GAP = re.compile(r"\W*")
_WORD = re.compile(r"[\u4e00-\u9fff]*")
_STREET = re.compile(r"[东西南北中]?(?:路|街|大[道街厦])")
# Development zones and former districts are in no list. A housing estate or a campus is not a district.
_UNLISTED = re.compile(r"[^路街号省]{1,11}?(?<![小社校厂辖地片])[区县](?!域)")
_NO_DISTRICT = re.compile(r".*市辖区|其[他它].*|不限|全[市部].*|市区|远程.*|.{2,3}省")


class Place(NamedTuple):
    city: str
    district: str | None = None


@reader
def read_place(text: str) -> Place | None:
    """Of several cities, the first. A name in Latin letters is taken on trust unless it is a country or a state."""
    if _CHINESE.search(text):
        return _read_chinese(_skip(_LEAD, text)) or next(filter(None, map(_read_listed, text.split(",")[1:])), None)
    city = read_latin_city(text)
    return Place(city) if city else None


def _read_listed(text: str) -> Place | None:
    """An address may run from the street up: `科技园, 深圳, 广东`."""
    city = gazetteer().cities.get(text.strip())
    return Place(city) if city else None


def _read_chinese(text: str) -> Place | None:
    names = gazetteer()
    province = longest_prefix(text, names.provinces)
    # 吉林市 and 海南州 begin with a province's name, and 吉林 alone is the city.
    if province and len(longest_prefix(text, names.cities)) <= len(province):
        found = _read_city(_skip(_GAP, text[len(province) :]), names.provinces[province])
        if found or province not in names.cities:
            return found
    return _read_city(text, None)


def _read_city(text: str, province: str | None) -> Place | None:
    names = gazetteer()
    written, county = longest_prefix(text, names.cities), longest_prefix(text, names.counties)
    city = names.cities.get(written)
    # In 青岛市北区 the 市 belongs to the district.
    if city and written.endswith("市") and longest_prefix(text[len(written) - 1 :], names.districts[city]):
        written = written[:-1]
    rest = text[len(written) :]
    if city and (len(county) <= len(written) or longest_prefix(rest, names.districts[city])):
        is_followed_by_district = longest_prefix(rest, names.districts[city])
        is_other_name = _STREET.match(rest) or (written in ALSO_WORDS and _CHINESE.match(rest))
        if is_other_name and not is_followed_by_district:
            return None
        # Boards that always name a province repeat a city that has none: 上海上海浦东新区.
        again = longest_prefix(rest, names.cities)
        if not province and names.cities.get(again) == city and not is_followed_by_district:
            return _read_city(rest, city)
        return Place(city, _read_district(rest, city))
    if not county:
        return None
    cities = {city for within, city in names.counties[county] if province in (None, within)}
    if len(cities) > 1:
        # The county-level city is the one that is meant by a bare name.
        cities = {city for city in cities if f"{county}市" in names.districts[city]}
    if len(cities) != 1:
        return None
    city, rest = cities.pop(), text[len(county) :]
    # Many short names are common words, so they count only when nothing runs on from them.
    is_sure = province or county in names.districts[city] or not _CHINESE.match(rest) or _UNLISTED.match(rest)
    return Place(city, county) if is_sure and not _STREET.match(rest) else None


def _read_district(text: str, city: str) -> str | None:
    names = gazetteer()
    rest = _skip(_GAP, text)
    gap, word = text[: len(text) - len(rest)].strip(), rest[: len(rest) - len(_skip(_WORD, rest))]
    if listed := longest_prefix(word, names.districts[city]):
        return listed
    if word in names.short_districts[city]:
        return word
    if word in names.cities:
        return _read_district(rest[len(word) :], city) if names.cities[word] == city else None
    if _NO_DISTRICT.fullmatch(word) or word in names.provinces:
        return None
    if names.cities.get(again := longest_prefix(word, names.cities)) == city and (
        listed := longest_prefix(word[len(again) :], names.districts[city])
    ):
        return listed
    if unlisted := _UNLISTED.match(word):
        return unlisted[0]
    # After a dash boards put a district; after a dot, as often a business quarter.
    is_division = gap == "-" or word.endswith("市" if names.districts[city] else "镇")
    return word if is_division and 2 <= len(word) <= 6 else None


def _skip(pattern: re.Pattern[str], text: str) -> str:
    match = pattern.match(text)
    return text[match.end() :] if match else text
