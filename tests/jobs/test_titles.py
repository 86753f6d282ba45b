import pytest

from jobs.titles import reduce_title


@pytest.mark.parametrize(
    "noise",
    ["急聘", "【内推】", "五险一金", "(J12345)", "职位编号：abc", "８-１２Ｋ", "月薪6000起", "$90k", "15薪"],
)
def test_noise_is_dropped_with_or_without_a_figure_in_it(noise):
    assert reduce_title(f"{noise} 会计", None).words == "会 计"
