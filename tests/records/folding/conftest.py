import pytest

from records.folding import regrouped


@pytest.fixture
def moves():
    heard = []

    def listen(kind, moves, **_):
        heard.extend(moves)

    regrouped.connect(listen)
    yield heard
    regrouped.disconnect(listen)
