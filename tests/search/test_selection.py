import pytest
from django.http import QueryDict

from search.errors import BadParameter
from search.selection import select
from tests.search.stock import JOBS, jobs


@pytest.mark.parametrize(
    "parameters",
    [
        {"q": "x" * 3000},
        {"q": "a " * 100},
        {"page": "0"},
        {"page": 10**12},
        {"page": "²"},
        {"pay_min": "abc"},
        {"pay_max": "nan"},
        {"pay_min": "9", "pay_max": "1"},
        {"date_from": "2024-02-30"},
        {"education": "wizard"},
        {"city": list(range(600))},
        {"city": list(range(300)), "tag": list(range(201))},
        {"with": [f"tag:{number}" for number in range(21)]},
        {"currency": "yuan"},
        {"with": "city:北京"},
        {"sort": "size"},
        {"closed": "maybe"},
    ],
    ids=lambda parameters: next(iter(parameters)),
)
def test_a_bad_parameter_is_named(parameters):
    with pytest.raises(BadParameter, match=f"^{next(iter(parameters))}: "):
        jobs(**parameters)


def test_a_form_left_blank_selects_everything():
    assert select(JOBS, QueryDict("q=&city=&pay_min=&page=&utm_source=x")) == jobs()


def test_values_are_read_as_people_type_them():
    selection = select(JOBS, QueryDict("pay_min=1.5万&pay_max=２０k&experience=10+&city=北京&city=上海&city=北京"))
    assert selection.bounds == {"pay": (15_000, 20_000)}
    assert selection.choices == {"city": ("北京", "上海"), "experience": ("10+",)}
