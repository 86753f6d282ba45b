"""`python -m tests.cluster [PYTEST ARGUMENTS]` runs the `cluster` tests, and on PostgreSQL all that use a database."""

import os
import signal
import subprocess
import sys

from tests.cluster.servers import PostgreSQL

# So that the server is stopped too.
signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
with PostgreSQL() as server:
    command = [sys.executable, "-m", "pytest", "-p", "tests.cluster.selection", "-m", "not browser", *sys.argv[1:]]
    sys.exit(subprocess.run(command, env=os.environ | {"TEST_DATABASE_URL": server.url}).returncode)
