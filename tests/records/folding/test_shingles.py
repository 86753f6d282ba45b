import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st
from simhash import Simhash

from records.folding.rules import LITTLE_TEXT, make_sketch
from records.folding.shingles import BITS, count_shared, distance, fingerprint, letters, shingles, spread
from records.kinds import get_kind
from tests.support.prose import prose


@given(st.text())
@example(prose(1, 60))
def test_the_fingerprint_is_what_the_simhash_package_gives(text):
    features = shingles(letters(text))

    def hash_feature(digits):
        return spread(np.array([int(digits) if digits.isdigit() else 0], np.uint64)).tobytes()

    slow = Simhash([str(feature) for feature in features], f=BITS, hashfunc=hash_feature)
    assert int.from_bytes(fingerprint(features)) == slow.value
    assert distance(fingerprint(features), bytes(BITS // 8)) == slow.distance(Simhash(0, f=BITS))


def test_width_case_punctuation_and_list_numbers_are_not_compared():
    assert letters("1、熟悉ＪＡＶＡ；\n2、会 SQL。") == letters("(1) 熟悉java; ② 会sql") == "熟悉java会sql".encode()


@given(st.text("ab数据 "), st.text("ab数据 "))
def test_shared_shingles_are_counted_as_sets_would(one, other):
    one, other = shingles(letters(one)), shingles(letters(other))
    assert count_shared(one, other) == len(set(one) & set(other))


@given(st.text("数据ａAz1，é ", min_size=1, max_size=8), st.integers(0, 150), st.text(max_size=5))
def test_a_text_is_little_exactly_when_it_has_few_letters(piece, repeats, end):
    text = piece * repeats + end
    kind = get_kind("article")
    row = {"title": "国务院总理主持召开国务院常务会议", kind.text_field: text, "published_at": None}
    assert make_sketch(kind, row).has_little_text == (len(letters(text)) < LITTLE_TEXT)
