from tests.search.conftest import engine, opensearch, opensearch_server  # noqa: F401
from tests.support.readers import mailbox, reader  # noqa: F401
