from tests.crawler.conftest import board, impatient  # noqa: F401
from tests.support.readers import reader  # noqa: F401
