from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from search.charts.chart import Chart, Column, Row
from search.charts.drawing import draw


@settings(max_examples=40)
@given(
    st.dictionaries(st.text("五险一金双休", min_size=1, max_size=30), st.integers(1, 10**6), min_size=1, max_size=50)
)
def test_every_word_is_placed_within_the_cloud_and_none_covers_another(counts):
    rows = [Row(word, [counts[word]], ["/"]) for word in sorted(counts, key=counts.get, reverse=True)]
    (drawing,) = draw(Chart("", "", "", [Column("")], rows, [], shape="cloud"))
    boxes = []
    for word in etree.fromstring(drawing.markup()).iter("text"):
        x, y, size = (float(word.get(name)) for name in ("x", "y", "font-size"))
        half = size * (len(word.text) - 0.4 * word.text.count("…")) / 2
        boxes.append((x - half, x + half, y - 0.9 * size, y + 0.1 * size))
        assert x - half > -1 and x + half < drawing.width + 1 and 0.9 * size < y < drawing.height
    assert len(boxes) == len(counts)
    assert all(a[1] <= b[0] or b[1] <= a[0] or a[3] <= b[2] or b[3] <= a[2] for a, b in combinations(boxes, 2))
