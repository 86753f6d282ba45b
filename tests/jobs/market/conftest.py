from tests.search.conftest import engine, opensearch  # noqa: F401
from tests.support.readers import reader  # noqa: F401
