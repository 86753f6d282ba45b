import pytest
from hypothesis import given
from hypothesis import strategies as st

from records.masking import mask, mask_all


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("电话13812345678。", "电话138****5678。"),
        ("138 1234 5678", "138****5678"),
        ("+86-138-1234-5678", "+86-138****5678"),
        ("+8613812345678", "+86138****5678"),
        ("１３８１２３４５６７８", "１３８****５６７８"),
        ("13812345678/15900001111", "138****5678/159****1111"),
        ("身份证11010119900307123X", "身份证110****123X"),
        ("110101 19900307 1234", "110****1234"),
        ("110101900307123", "110****7123"),
    ],
)
def test_a_private_number_loses_its_middle(text, masked):
    assert mask(text) == masked


@pytest.mark.parametrize(
    "text", ["拨打12345", "010-62345678", "2024-03-15 10:00", "AH24031500123", "订单 2024031512345678901234"]
)
def test_other_numbers_stay(text):
    assert mask(text) == text


def test_nested_texts_are_masked():
    assert mask_all({"replies": [{"text": "13812345678", "n": 1}]}) == {"replies": [{"text": "138****5678", "n": 1}]}


@given(st.from_regex(r"1[3-9][0-9]{9}", fullmatch=True), st.text(st.characters(exclude_categories=["Nd"]), max_size=5))
def test_no_mobile_number_survives(number, around):
    assert number not in mask(around + number + around)
