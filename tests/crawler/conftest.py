import pytest

from crawler.fetch import fetchers, robots
from tests.support.boards import Board


@pytest.fixture
def board(web, db):
    return Board(web)


@pytest.fixture
def impatient(monkeypatch):
    """As many tries as ever, with shorter pauses between them."""
    monkeypatch.setattr(fetchers, "BACK_OFF", (0.01,) * len(fetchers.BACK_OFF))
    monkeypatch.setattr(fetchers, "BACK_OFF_THROTTLED", (0.01,) * len(fetchers.BACK_OFF_THROTTLED))
    monkeypatch.setattr(robots, "PAUSES", (0.01,) * len(robots.PAUSES))
